from .plots import STYLE as STYLE
from .plots import draw as draw
from .plots import look as look
from .plots import score_chart as score_chart
from .printing import interval as interval
from .printing import number as number
