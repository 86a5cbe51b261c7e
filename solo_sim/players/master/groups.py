"""The network's feature groups and layer stacks. The shipped network depends on their order.

Cards are ranked among those still out, so no feature names a plain suit. A *rival* is an unseen
card of the same suit, and a *master* is a card with no rival above it.
"""

from dealkit.nn.features import FeatureGroup, FeatureGroups
from solo_sim.compiled.public_state import DUCK, GAMES, PLAYS, SEATS

DECLARER, KNOWN_PARTNER, HIDDEN_PARTNER, DEFENDER, ROLES = range(5)

# What another seat is to the one to move. Its *profile* is that, and how far round it sits.
UNSURE, FRIEND, FOE, FRIEND_DECLARING, FOE_DECLARING, STANDINGS = range(6)
OTHERS = SEATS - 1
PROFILES = OTHERS * STANDINGS

# A suit's *pattern* is 1, then a bit for each card still out, from the top: 1 if it is in the hand.
PLAIN_PATTERNS, TRUMP_PATTERNS = 1 << 7, 1 << 9

SILENT, PASSED, PASSED_AFTER_A_BID, ASKED, KNOCKED, BID_A_SOLO, BIDS = range(7)
FACES = 10

# What a seat has shown of a suit, or of the cards in it that beat a given one.
VOID, MAY_RUFF, HAS_NONE, HAS_FOLLOWED, UNTESTED, SHOWINGS = range(6)

FEATURE_GROUPS = FeatureGroups()
_add = FEATURE_GROUPS.add

# Once for a decision.
CONTRACT = _add(GAMES, ROLES, 2, 2)  # if in hearts, if with overcalling
SEATING = _add(SEATS, SEATS, GAMES, 2)  # the mover, the declarer, if with overcalling
SIDES = _add(STANDINGS, STANDINGS, STANDINGS, SEATS)  # the place in the trick
SCORE = _add(5, 5, 5, 4)  # tricks of ours, theirs and the unsure; if declaring, if a Tou
STAKE = _add(4, 4, 2, 2)  # matadors shown by each side, if in hearts, if declaring
TRUMP_PATTERN = _add(TRUMP_PATTERNS)
TRUMP_COUNTS = _add(5, 8, 5, 4)  # in the hand, unseen; tricks played; foes with any
HAND = _add(4, 5, 4, 4)  # plain masters and other cards, trump masters and others
TRICK = _add(SEATS, STANDINGS, 3, 4)  # who is winning, by what, and the rivals above it
SUIT_LED = _add(7, SEATS, 2, 2)  # unseen cards, place, if the called card is out, if trumps

# For the called card and the three best unseen trumps: the seats that may hold it, and how far
# round the declarer and the partner sit.
WHEREABOUTS = 3**OTHERS
KEY_CARD = _add(4, WHEREABOUTS, SEATS, SEATS + 1)

# For each plain suit.
PLAIN_PATTERN = _add(PLAIN_PATTERNS, 3, 2)  # where the called card is, if the suit was led
PLAIN_RUFFS = _add(3, 5, 4, 2)  # held, unseen, the sides that may ruff, if with a master

# For each other seat.
SEAT_TRUMPS = _add(PROFILES, 4, 5, 2)  # played, those it may hold, if it has shown out
SEAT_TOP = _add(PROFILES, 4, 2, 3)  # trumps below its lowest; top one ducked; queens shown
SEAT_LEADS = _add(PROFILES, 8, 3)  # if it has led a trump, an Ace, another card; tricks
SEAT_BID = _add(OTHERS, BIDS, 3, 3)  # plain Aces and matadors played
SEAT_CLUES = _add(PROFILES, 4, 3)  # called card ducked, its suit led; what it let stand
SEAT_IN_TRICK = _add(PROFILES, SHOWINGS, 2, 2)  # if still to play, if it may hold a trump
SEAT_TRUMP_SET = _add(STANDINGS, 1 << 8)  # the trumps that it has played
SEAT_PLAIN = _add(PROFILES, 4, 7)  # suits shown out of; its best card in the called suit
SEAT_ROOM = _add(PROFILES, 6, 8)  # its cards less one, the plain ones that it may hold

# For the card.
CARD_RANK = _add(3, 5, 5, 4)  # plain, called or trump; rivals above and below; suit held
CARD_PATTERN = _add(PLAIN_PATTERNS + TRUMP_PATTERNS, 3)  # the hand's cards above it
CARD_PLAY = _add(PLAYS, STANDINGS, 4, SEATS)  # who is winning, threats in its suit, place
CARD_SCORE = _add(PLAYS, 5, 5, 2)  # our tricks and theirs, if a master
CARD_FACE = _add(PLAYS, ROLES, FACES)  # a plain rank, the called card or a trump's height
CARD_TRUMPS = _add(PLAYS, 4, 6, 2)  # trumps in the hand and unseen, if a master
CARD_RIVAL = _add(WHEREABOUTS, SEATS, SEATS + 1, 2)  # its best rival above; if a trump
CARD_SEAT = _add(PROFILES, SHOWINGS, 2, 2)  # for each other seat: if a trump, if to play

FEATURES_IN_FORMAT_1 = FEATURE_GROUPS.features

# For each card that another seat has played. Its *manner* is the kind of lead, or else the kind of
# reply together with the standing of the seat that was winning.
MANNERS = DUCK + (PLAYS - DUCK) * STANDINGS
CARD_PLAYED = _add(PROFILES, MANNERS, FACES)

# For the card, and each other seat: the kind of suit and how the seat played its lowest card of it,
# the rivals below that one, and the rivals that the seat is likely to hold.
CARD_SUIT_PLAYED = _add(PROFILES, 3 * (PLAYS + 1), 4, 4)

MOST_CARDS_PLAYED = 4 * OTHERS  # that are described. Any more are cut from the last seat's.
STATE_FEATURES = 14 + 2 * 3 + 9 * OTHERS + MOST_CARDS_PLAYED
CARD_FEATURES = 7 + 2 * OTHERS

# By whether the game is late, the place in the trick, the role, and whether the card is a trump.
# The lead to a Tou has a place of its own, and scores the log-odds that the Tou is made.
LATE = 3  # tricks played. From then on the first four tricks are at stake, and a Tou.
TOU_LEAD = SEATS
STACKS = FeatureGroup(0, 2, SEATS + 1, 3, 2)
UNIT_BITS = 9  # after the binary point, in the first layer and the score
