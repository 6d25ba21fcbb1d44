from trainer.accounts.export import Exported, Withheld
from trainer.offline.models import Reminder, Reserve

TABLES = [Exported(Reminder, by="user"), Withheld(Reserve, "hands that have not been dealt yet")]
