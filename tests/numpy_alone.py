"""A Python that has numpy and none of the other libraries, as a page of the website has."""

from pathlib import Path

LINALG = Path(__file__).resolve().parent.parent / "tools" / "site" / "page" / "linalg.py"

# Put this before a program: importing one of these then fails, and _linalg is the website's.
PRELUDE = f"""import sys
from importlib.util import module_from_spec, spec_from_file_location
absent = ["scipy", "sklearn", "matplotlib", "pandas", "IPython", "packaging"]
sys.modules.update(dict.fromkeys(absent))
spec = spec_from_file_location("kernellab._linalg", {str(LINALG)!r})
sys.modules[spec.name] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
"""
