from trainer.core.errors import Refusal


class OperationError(Refusal):
    """Something the operator can put right. The command line prints it as one line."""

    def __init__(self, message: str) -> None:
        super().__init__("operation_refused", message)
