"""What words and demonstrations mean: the backends, procedures and questions."""
