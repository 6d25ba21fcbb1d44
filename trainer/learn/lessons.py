"""The course: lessons in Pineapple. Every answer is one that the solver finds clear, as a test holds it to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final

from solver import parse_request
from solver.game.position import Position


@dataclass(frozen=True, kw_only=True)
class Step:
    prompt: str
    hint: str  # after a first miss
    moral: str
    hand: str = ""
    board: str = "//"
    dead: str = ""
    opponents: tuple[str, ...] = ("//",)
    options: tuple[str, ...] = ()
    boards: tuple[tuple[str, str], ...] = ()  # (caption, board)
    sets: tuple[str, ...] = ()

    @cached_property
    def position(self) -> Position:
        cards = {"hand": self.hand, "board": self.board, "dead": self.dead, "opponents": list(self.opponents)}
        return parse_request(cards).position

    @property
    def request(self) -> dict[str, Any] | None:
        return self.position.to_json() if self.hand else None

    @property
    def finished_boards(self) -> list[str]:
        return [board for _, board in self.boards]


@dataclass(frozen=True, kw_only=True)
class Hand(Step):
    """Played on the board."""

    answer: str  # one of the best sets
    point: str  # the cards that matter, in their rows
    avoid: bool = False  # the point is to keep them out of those rows


@dataclass(frozen=True, kw_only=True)
class Question(Step):
    """Answered with a tap. It shows finished boards, or a position, or the figures of two of its sets."""

    answer: str


@dataclass(frozen=True)
class Lesson:
    slug: str
    title: str
    idea: str
    steps: tuple[Hand | Question, ...]


_FOUR_HEARTS: Final = "Kd 5c / 7s 4d 2c / Jh 9h 6h 3h"
_HEARTS_LIVE: Final = "Ac 3s / 8d 5s 5d 2s / Qd Qc Ts Td 4c"
_QUEEN_ON_TOP: Final = "Qs 3d / Ks 7d 4c / Ts Th 6d 6c"
_OUTS_LIVE: Final = "Jc 5s / 9c 8s 8d 2d / As Ah 9d 3h 3c"
_GAMBLE, _PLAY_SAFE = "Qs Qh 3d / Ks 7d 7c 4c / Ts Th 6d 6c", "Qs 3d / Ks 7d 7c 4c 2s / Ts Th 6d 6c"
_READ_TABLE: Final[dict[str, Any]] = {
    "hand": "Qh Jh 9d",
    "board": "Qs0 7c2 / Ah0 5d1 3d1 / Ts0 Th0 Td2 6s0",
    "dead": "8d 7s",
    "opponents": (
        "Kd0 3h3 / 8s1 7d0 6d2 5s2 4s0 / Kc1 9c0 5c0 3c3",
        "Ks3 Jc3 / Tc0 8h2 2s2 2d0 / As0 Ad1 Js0 9s0 9h1",
    ),
}

_LESSONS = (
    Lesson(
        "rows",
        "The rows, and fouling",
        "You build three poker hands. The bottom must be the strongest and the top the weakest, or you foul.",
        (
            Hand(
                prompt="Your middle has two pair, and your bottom only one. Place two of these cards to mend that.",
                hint="One of these cards gives the bottom a second pair. The third card is thrown away.",
                moral="Jacks and eights beat nines and sixes, so your rows are in order.",
                hand="8h 4d 2s",
                board="Qd 7c 3h / 9s 9h 6d 6c / Js Jh 8c 5d",
                opponents=("Kc 5s 2d / Ts Th 7d 4c 3s / As Ah 9d 4s 2c",),
                answer="Qd 7c 3h / 9s 9h 6d 6c 4d / Js Jh 8h 8c 5d",
                point="/ / 8h",
            ),
            Hand(
                prompt="A pair of kings on top looks tempting. Finish this board without fouling.",
                hint="The top may not beat the middle, and your middle is a pair of nines.",
                moral="Kings on top would beat your nines and foul the whole board. "
                "A modest legal board is far better.",
                hand="Kh 7s 5d",
                board="Kd 4c / 9s 9h 6d 3c / Js Jh 8d 8c 2s",
                opponents=("Qc 5s 2d / Ts Th 7d 4h 3s / As Ah 9d 4s 2c",),
                answer="Kd 7s 4c / 9s 9h 6d 5d 3c / Js Jh 8d 8c 2s",
                point="Kh / /",
                avoid=True,
            ),
            Question(
                prompt="One of these boards is fouled. Which?",
                hint="Compare each row with the one below it. A flush beats a straight.",
                moral="B has a flush in the middle over a straight on the bottom. "
                "Strong hands foul too, in the wrong order.",
                boards=(
                    ("A", "5s 5d 2c / 8s 8h Kd 7c 3d / Js Jd 9c 4h 2h"),
                    ("B", "Ah 6c 3s / Qd Td 8d 6d 2d / 9s 8c 7h 6s 5c"),
                ),
                options=("A", "B"),
                answer="B",
            ),
        ),
    ),
    Lesson(
        "scoring",
        "Scoring, and the scoop",
        "Each row wins or loses a point against the same row of your opponent. "
        "Winning all three, a scoop, adds 3 more.",
        (
            Question(
                prompt="Compare top with top, middle with middle and bottom with bottom. What do you score?",
                hint="Count +1 for each row that you win, and −1 for each that you lose.",
                moral="You win the top and the bottom, and lose the middle: 1 − 1 + 1.",
                boards=(
                    ("You", "Ad 7c 3h / 8s 8h Qd 6c 2s / Ks Kh 9d 9c 4s"),
                    ("Opponent", "Kc 5s 2d / Ts Th 7d 4c 3s / Js Jh 6d 6h 2c"),
                ),
                options=("−1", "+1", "+2", "+6"),
                answer="+1",
            ),
            Hand(
                prompt="You are already winning the middle and the bottom. Go for the scoop.",
                hint="Their top is king high. What beats that?",
                moral="Ace high takes the top as well. Two rows to one would score 1, and the scoop scores 6.",
                hand="Ah 7s 2d",
                board="Jd 4c / Ts Th 6d 3c / 9s 9h 8d 8c 2s",
                opponents=("Kc 5s 3d / Qd 7h 7d 4h 3s / Qs Qh 9d 6s 2c",),
                answer="Ah Jd 4c / Ts Th 7s 6d 3c / 9s 9h 8d 8c 2s",
                point="Ah / /",
            ),
            Question(
                prompt="Each of your rows is higher than theirs, but look at their order. What do you score?",
                hint="Your aces in the middle beat your kings on the bottom.",
                moral="A fouled board is scooped, whatever it holds: three rows and the bonus.",
                boards=(
                    ("You", "Qd 7c 3h / As Ah 9d 6c 2s / Ks Kh 8d 5c 4s"),
                    ("Opponent", "Tc 5s 2d / 7s 7h Jd 4c 3s / Js Jh 9c 6h 2c"),
                ),
                options=("−6", "−3", "0", "+6"),
                answer="−6",
            ),
        ),
    ),
    Lesson(
        "royalties",
        "Royalties",
        "Strong rows earn bonus points, whether or not they win. The Rules button by the board has the chart.",
        (
            Hand(
                prompt="An ace or a nine would each win the top. Only one of them earns a royalty.",
                hint="A pair on top pays from sixes up: 1 for sixes, 2 for sevens, and so on.",
                moral="Nines on top pay 4, and your jacks in the middle keep the board legal.",
                hand="Ac 9d 2c",
                board="9s 4s / Js Jd 6c 3h / Qh Qd 7s 5d 5c",
                opponents=("Kc 8s 2d / Ts Th 8d 4h 3s / Ks Kh 7d 7c 2h",),
                answer="9s 9d 4s / Ac Js Jd 6c 3h / Qh Qd 7s 5d 5c",
                point="9d / /",
            ),
            Question(
                prompt="On the bottom, a flush pays 4 and a full house 6. With the rows, what do you score?",
                hint="Add up the rows first. Then add your royalties, and take away theirs.",
                moral="The rows give +1. Your flush pays 4 though it loses, and their full house takes 6: 1 + 4 − 6.",
                boards=(
                    ("You", "Kd 8c 4s / Ts Td 9c 6s 6c / Ah Jh 9h 7h 4h"),
                    ("Opponent", "Qc 5s 2d / 8s 8d Jc 5h 3s / 7s 7d 7c 2s 2c"),
                ),
                options=("−5", "−1", "+1", "+5"),
                answer="−1",
            ),
        ),
    ),
    Lesson(
        "fantasyland",
        "Fantasyland",
        "Finish a legal board with queens or better on top, "
        "and your next hand is dealt all at once: 14 cards, to set 13.",
        (
            Hand(
                prompt="Your middle and bottom can carry a big top. Earn Fantasyland, and all the royalties you can.",
                hint="Pair the queen on top. Then see what the nine does for your bottom.",
                moral="The queens pay 7, the full house 6, and Fantasyland is worth about 9 points more.",
                hand="Qh 9c 3d",
                board="Qs 5c / 8s 8d 4h 4c 2s / Ts Th Td 9s",
                opponents=("Ac 6s 2d / Js Jh 7d 5h 3s / Ks Kh 7h 7c 2h",),
                answer="Qs Qh 5c / 8s 8d 4h 4c 2s / Ts Th Td 9s 9c",
                point="Qh / / 9c",
            ),
            Hand(
                prompt="You are in Fantasyland. Quads on the bottom, or trips on top, keep you there. Set 13 cards.",
                hint="Put the four nines on the bottom. Then sort by suit to find your middle.",
                moral="Quads pay 10 and keep you in Fantasyland. The flush in the middle pays 8, and so do the kings.",
                hand="Ah Ks Kd Jh 9s 9h 9d 9c 8h 7c 6h 4s 3d 2h",
                opponents=("Qc 6s 2d / Js Jd 7d 5c 3s / Ts Th 6d 6c 2c",),
                answer="Ks Kd 4s / Ah Jh 8h 6h 2h / 9s 9h 9d 9c 7c",
                point="Ks Kd / Ah Jh 8h 6h 2h / 9s 9h 9d 9c",
            ),
        ),
    ),
    Lesson(
        "outs",
        "Counting outs",
        "An out is a card that completes what you need. Boards are face up, so you can count those that are left.",
        (
            Question(
                prompt="Your bottom needs one more heart. A suit has 13 cards. How many hearts might still come?",
                hint="Take away your four, and every heart on your opponent’s board.",
                moral="You hold four and they show three, which leaves six. Those that you can see are called dead.",
                hand="Js 8c 7d",
                board=_FOUR_HEARTS,
                opponents=("Ah 3s / 8d 5s 5h 2s / Qh Qc Ts Td 4c",),
                options=("4", "6", "7", "9"),
                answer="6",
            ),
            Hand(
                prompt="The jack would pair your bottom and end the flush draw. Count the hearts, then decide.",
                hint="Nine hearts are live, and you have three more cards to see. Keep the bottom’s last place open.",
                moral="With nine hearts live the flush comes about two times in three, so it is worth waiting for.",
                hand="Js 8c 7d",
                board=_FOUR_HEARTS,
                opponents=(_HEARTS_LIVE,),
                answer="Kd 5c / 8c 7s 7d 4d 2c / Jh 9h 6h 3h",
                point="/ / Js",
                avoid=True,
            ),
            Hand(
                prompt="The same cards, against another board. Count the hearts again.",
                hint="They show nine hearts and you hold four. Take what your bottom can still get.",
                moral="Every heart is dead, so pair the jack. The right play changed, though your own cards did not.",
                hand="Js 8c 7d",
                board=_FOUR_HEARTS,
                opponents=("Ah 3s / 8h 5h 5d 2h / Kh Qh Th 7h 4h",),
                answer="Kd 5c / 7s 7d 4d 2c / Js Jh 9h 6h 3h",
                point="/ / Js",
            ),
        ),
    ),
    Lesson(
        "first-sets",
        "First sets",
        "You set your first five cards together. "
        "Give the bottom the best start, and keep the top for a queen, king or ace.",
        (
            Hand(
                prompt="Set all five. Look at the suits first.",
                hint="Keep the spades together in the row that must be strongest, and leave the top open.",
                moral="Four of a suit go on the bottom. "
                "A small card belongs in the middle, where it leaves the top free.",
                hand="Ks Ts 8s 5h 4s",
                answer="/ 5h / Ks Ts 8s 4s",
                point="/ 5h / Ks Ts 8s 4s",
            ),
            Hand(
                prompt="A middling pair and a queen. Where does each do most?",
                hint="The pair starts the bottom, with the jack for company. A lone queen on top may pair later.",
                moral="The pair and the higher spare card go below, the low card in the middle, and the queen on top.",
                hand="Qs Jh 9h 9d 5c",
                answer="Qs / 5c / Jh 9h 9d",
                point="Qs / 5c / Jh 9h 9d",
            ),
            Hand(
                prompt="Queens on top would earn Fantasyland, if the rows below can beat them.",
                hint="The middle needs one more ace to beat queens. The suited cards can grow into a strong bottom.",
                moral="Queens on top, the ace in the middle to cover them, and a draw on the bottom. "
                "The playbook has more.",
                hand="As Qs Qh 8h 7h",
                answer="Qs Qh / As / 8h 7h",
                point="Qs Qh / As / 8h 7h",
            ),
        ),
    ),
    Lesson(
        "gambling",
        "When to gamble",
        "A foul costs 6 points. Queens on top bring about 16, with Fantasyland. "
        "So a gamble can be right though it mostly fails.",
        (
            Hand(
                prompt="With queens on top, your middle would have to beat them on the last draw. Count its outs.",
                hint="Pair the seven. Then a four saves you, and so does a king or seven if the bottom fills up too.",
                moral="With those outs live it gets there two times in five. "
                "It fouls more often than not, and is still the best play.",
                hand="Qh 7c 2s",
                board=_QUEEN_ON_TOP,
                opponents=(_OUTS_LIVE,),
                answer=_GAMBLE,
                point="Qh / /",
            ),
            Hand(
                prompt="The same cards, against another board. Count the kings, sevens and fours.",
                hint="They show every king, seven and four that you need. Finish a safe middle instead.",
                moral="With no outs a gamble is only a foul. Pair the seven, and keep the queen off the top.",
                hand="Qh 7c 2s",
                board=_QUEEN_ON_TOP,
                opponents=("Kc 7s / 7h 4s 4d 2d / As Ah Kh Kd 4h",),
                answer=_PLAY_SAFE,
                point="Qh / /",
                avoid=True,
            ),
        ),
    ),
    Lesson(
        "reading-ev",
        "Reading an EV",
        "A set’s EV is what it wins on average, over many ways that the cards could fall. "
        "Your grade is its gap to the best EV.",
        (
            Question(
                prompt="These are the solver’s figures for the gamble of the last lesson. Which set is better?",
                hint="The foul rate is already counted in the EV. Read the EV line.",
                moral="A has the higher EV, with its fouls already paid for. The ± is how far the figure may be off.",
                hand="Qh 7c 2s",
                board=_QUEEN_ON_TOP,
                opponents=(_OUTS_LIVE,),
                sets=(_GAMBLE, _PLAY_SAFE),
                options=("A", "B"),
                answer="A",
            ),
            Question(
                prompt="An EV has three parts. In which does A gain the most over B?",
                hint="Look down the Gap column for the largest gain.",
                moral="A has the king on top, safe over the aces, so one more king earns Fantasyland. "
                "The parts show why a set is better.",
                hand="As Ah Kd 8d 8c",
                sets=("Kd / As Ah / 8d 8c", "/ Kd / As Ah 8d 8c"),
                options=("Rows", "Royalties", "Fantasyland"),
                answer="Fantasyland",
            ),
            Hand(
                prompt="Now find the highest EV yourself. Aces need not go on the bottom.",
                hint="Aces in the middle make it safe to pair the king on top. The tens have room to grow past them.",
                moral="From here on, each set gets a grade by the EV that it gives up.",
                hand="As Ah Kd Ts Th",
                answer="Kd / As Ah / Ts Th",
                point="Kd / As Ah / Ts Th",
            ),
        ),
    ),
    Lesson(
        "discards",
        "Reading discards",
        "Opponents throw one card of every three, face down. They keep what they need, so those cards are still live.",
        (
            Question(
                prompt="Opponent 1 is drawing to clubs. Which unseen card is likelier to be still in the deck?",
                hint="Would they have thrown a club away? And who had a use for a small heart?",
                moral="They would have kept the ace of clubs, so they never drew it. A small heart would have gone.",
                options=("A♣", "5♥"),
                answer="A♣",
                **_READ_TABLE,
            ),
            Hand(
                prompt="Queens on top would need the last ace in your middle. You know where that ace probably is.",
                hint="Six of the sixteen unseen cards were thrown away, but hardly the ace of clubs. Take the gamble.",
                moral="If they threw cards at random, the safe set would be best. The read makes the gamble pay.",
                answer="Qs Qh 7c / Ah 5d 3d / Ts Th Td 9d 6s",
                point="Qh / /",
                **_READ_TABLE,
            ),
        ),
    ),
)
LESSONS: Final = {lesson.slug: lesson for lesson in _LESSONS}
