from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "trainer.accounts"

    def ready(self) -> None:
        from trainer.accounts import deletion, outbox
        from trainer.core import chores
        from trainer.ui import slots

        slots.register("status-panels", "accounts/_stuck_mail.html")
        chores.every("send-mail", seconds=2, run=outbox.send_due)
        chores.every("forget-old-mail", seconds=3600, run=outbox.forget_old)
        chores.every("remove-closed-accounts", seconds=5, run=deletion.remove_closed_accounts)
