from trainer.accounts.export import Exported
from trainer.plans.models import ActivationCode, Allowance, LedgerEntry, Subscription

TABLES = [
    Exported(Subscription, by="user"),
    Exported(Allowance, by="user"),
    Exported(LedgerEntry, by="user"),
    Exported(ActivationCode, by="redeemed_by", without=["digest", "note"]),
]
