from trainer.accounts.export import Exported
from trainer.learn.models import FinishedLesson, Learner, RuleCheck

TABLES = [Exported(Learner, by="user"), Exported(FinishedLesson, by="user"), Exported(RuleCheck, by="owner")]
