import subprocess
import sys


def test_the_light_modules_load_no_heavy_library():
    code = (
        "import sys, extractor; extractor.metrics, extractor.methods, extractor.watchers, extractor.load;"
        "print(*{'torch', 'sklearn', 'scipy', 'gensim', 'optuna', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
