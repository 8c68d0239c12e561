"""`python -m tutor`, for where the command is not on the PATH."""

from tutor.cli import main

if __name__ == "__main__":
    main()
