from trainer.accounts.export import Exported
from trainer.plans.models import ActivationCode, Allowance, BilledPlan, LedgerEntry, PlanRequest, Receipt, Subscription

TABLES = [
    Exported(Subscription, by="user"),
    Exported(BilledPlan, by="user"),
    Exported(Receipt, by="user"),
    Exported(PlanRequest, by="user"),
    Exported(Allowance, by="user"),
    Exported(LedgerEntry, by="user"),
    Exported(ActivationCode, by="redeemed_by", without=["digest", "note"]),
]
