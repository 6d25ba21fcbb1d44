from django.apps import AppConfig


class CoachingConfig(AppConfig):
    name = "trainer.coaching"

    def ready(self) -> None:
        from trainer.accounts.services import before_deletion
        from trainer.coaching import classes, mail
        from trainer.rooms.selectors import shared_with
        from trainer.solves import registry
        from trainer.ui import slots

        registry.every("assignment-mail", seconds=30, run=mail.run)
        before_deletion.append(classes.close_classes_of)
        shared_with.append(classes.rooms_shared_with)
        slots.register("today-panels", "coaching/_today.html")
        slots.register("summary-head", "coaching/_summary_head.html")
        slots.register("class-actions", "coaching/_add_from_class.html")
        slots.register("answer-panels", "coaching/_answer_comments.html")
        slots.register("library-actions", "coaching/_add_from_library.html")
        slots.register("opening-actions", "coaching/_add_from_opening.html")
        slots.register("solve-actions", "coaching/_add_from_solve.html")
        slots.register("hand-actions", "coaching/_add_from_hand.html")
        slots.register("hand-panels", "coaching/_send_hand.html")
        slots.register("decision-panels", "coaching/_decision_comments.html")
        slots.register("today-panels", "coaching/_todays_hands.html")
