from trainer.accounts.export import Exported
from trainer.rooms.models import Room, RoomChoice

TABLES = [Exported(Room, by="owner"), Exported(RoomChoice, by="user")]
