from trainer.accounts.export import Exported
from trainer.board.models import Link, Step

TABLES = [Exported(Link, by="owner", without=["token"]), Exported(Step, by="link__owner")]
