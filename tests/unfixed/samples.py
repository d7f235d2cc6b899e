"""A fault, its fix and a reworded copy of it, in each language."""

from typing import NamedTuple


class Sample(NamedTuple):
    suffix: str
    original: str
    copy: str  # with other local names, layout and comments
    unfixed: str  # the text that the fix replaces in the original
    fixed: str
    copy_unfixed: str
    copy_fixed: str  # does the same job in other words
    line: int  # of the copy, where it lacks the fix
    comment: str

    @property
    def first(self):
        return f"first{self.suffix}"

    @property
    def second(self):
        return f"second{self.suffix}"


C = Sample(
    ".c",
    """int read_header(struct conn *c, size_t len)
{
    char *buf = pool_alloc(c->pool, len);
    int got = conn_read(c, buf, len);
    if (got < 0)
        return conn_fail(c, ERR_READ);
    c->received += got;
    return parse_header(c, buf, got);
}
""",
    """int read_trailer(struct conn *link, size_t size) {
  char* data = pool_alloc(link->pool, size);  /* freed with the pool */
  int n = conn_read(link,
                    data, size);
  if(n<0) { return conn_fail(link, ERR_READ); }
  link->received += n;
  return parse_trailer(link, data, n);
}
""",
    "    int got =",
    "    if (!buf)\n        return conn_fail(c, ERR_MEMORY);\n    int got =",
    "  int n =",
    "  if (data == NULL) return -1;\n  int n =",
    2,
    "/* {} */",
)
CPP = Sample(
    ".cpp",
    """void Table::flush(const std::vector<Row>& rows) {
  auto batch = writer_.begin(name());
  for (size_t i = 0; i <= rows.size(); ++i) {
    batch.append(encode(rows[i]));
  }
  batch.commit(Sync::kFull);
}
""",
    """void Index::flush(const std::vector<Row> &keys)
{
    auto out = writer_.begin(name());
    for (size_t k = 0; k <= keys.size(); ++k)  // every key
        out.append(encode(keys[k]));
    out.commit(Sync::kFull);
}
""",
    "i <= rows",
    "i < rows",
    "k <= keys",
    "k != keys",
    4,
    "// {}",
)
PYTHON = Sample(
    ".py",
    '''def load_user(store, key):
    """Read one user."""
    record = store.fetch(key)
    fields = decode(record.payload)
    if fields["age"] > LIMIT:
        raise ValueError("too old")
    return build(fields, store.version)
''',
    """def load_group(db, name):
    row = db.fetch(name)  # may be slow
    values = decode(
        row.payload,
    )
    if values['age'] > LIMIT: raise ValueError('too old')
    return build(values, db.version)
""",
    "    fields =",
    "    if record is None:\n        return None\n    fields =",
    "    values =",
    "    if not row:\n        raise KeyError(name)\n    values =",
    2,
    "# {}",
)
SAMPLES = [C, CPP, PYTHON]
SUBJECT = "Fix a crash when reading (#12)"


def fixed_once(repo, sample, *, copy=True):
    """Commit the original, perhaps its copy, and then the fix, whose id this gives."""
    files = {sample.first: sample.original} | ({sample.second: sample.copy} if copy else {})
    repo.commit("Add the readers", files)
    repo.edit(sample.first, sample.unfixed, sample.fixed)
    return repo.commit(SUBJECT)


def places(report):
    return [(each.kind, each.path, each.fix and each.fix.commit) for each in report.unfixed]
