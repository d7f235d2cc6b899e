"""Coverage reports from a mapping of paths to each line's hits."""

from xml.sax.saxutils import escape, quoteattr


def lcov(hits):
    rows = []
    for path, lines in hits.items():
        counts = (f"DA:{line},{count}" for line, count in lines.items())
        rows += [f"SF:{path}", *counts, "end_of_record"]
    return "".join(f"{row}\n" for row in rows)


def cobertura(hits, roots=()):
    rows = ['<?xml version="1.0" ?>', "<coverage><sources>"]
    rows += [f"<source>{escape(root)}</source>" for root in roots]
    rows.append("</sources><packages><package><classes>")
    for path, lines in hits.items():
        rows.append(f"<class filename={quoteattr(path)}><lines>")
        rows += [f'<line number="{line}" hits="{count}"/>' for line, count in lines.items()]
        rows.append("</lines></class>")
    return "\n".join([*rows, "</classes></package></packages></coverage>\n"])
