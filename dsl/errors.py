"""Expected failures. Each carries a message for people, and none is shown with a traceback."""


class TutorError(Exception):
    """Something that a person can understand and put right."""

    title = "tutor stopped"


class FormSyntaxError(TutorError):
    """Text that is not a well-typed form. `position` is the offset of the fault."""

    title = "That is not a form"

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class NoValue(TutorError):
    """A well-typed form that means nothing here, such as the second quoted word of a request that has one."""

    title = "Nothing fits"


class LimitError(TutorError):
    """Input past a stated limit."""

    title = "Past a limit"
