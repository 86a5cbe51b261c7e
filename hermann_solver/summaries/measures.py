"""What two entries can be compared by, for the commands and the pages alike."""

from dealkit.stats.verdicts import Measure

WINS = Measure(
    "{better} wins more often than {worse}, by {size}{interval}", " percentage points", 100
)
WINS_LESS_LUCK = WINS._replace(lead=WINS.lead + ", with the luck taken out")
WINNABLE = Measure(
    "{better} lets more deals be won than {worse}, by {size}{interval}", " percentage points", 100
)
