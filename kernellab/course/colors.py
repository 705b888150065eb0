"""What each colour means, in every lesson. The hues are Okabe and Ito's colour-blind-safe set."""

from matplotlib.colors import LinearSegmentedColormap as _Colormap

DATA = "#222222"  # training points, and training error
TEST = "#009E73"  # held-out points, and test error
FIT = "#7B3294"  # the model being taught (a purple that stays apart from both classes)
OTHER = "#56B4E9"  # a second model beside it, and cross-validation error
TRUTH = "#888888"  # the noise-free curve or another reference, dashed
POSITIVE = "#D55E00"  # class +1, and positive weights or entries
NEGATIVE = "#0072B2"  # class -1, and negative weights or entries
MARK = "#E69F00"  # the current setting, or the one thing to look at

CLASSES = NEGATIVE, POSITIVE, TEST, MARK, OTHER, "#CC79A7", DATA  # in the labels' order

SIGNED = _Colormap.from_list("signed", [NEGATIVE, "white", POSITIVE], N=255)  # zero is white
ERROR = _Colormap.from_list("error", ["#F4FBF8", TEST, "#00281D"])  # darker is worse
