import ast
from collections import Counter
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
DJANGOS = {"Command", "Migration"}
RECORDS_THAT_ARE_ALSO_TABLES = {"Document", "Event", "EventType", "Mention", "Passage"}


def test_no_two_ideas_share_the_name_of_a_class():
    files = [path for folder in ("modeling", "annotation", "webapp") for path in (CHECKOUT / folder).rglob("*.py")]
    nodes = (node for path in files for node in ast.parse(path.read_text()).body)
    counts = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef) and node.name not in DJANGOS)
    assert {name: count for name, count in counts.items() if count > 1} == dict.fromkeys(
        RECORDS_THAT_ARE_ALSO_TABLES, 2
    )
