import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", Path(page).read_text("utf-8"), re.DOTALL)
    assert examples
    scope = {}
    for example in examples:
        exec(example, scope)
    for name, test in scope.items():
        if name.startswith("test_"):
            test()
