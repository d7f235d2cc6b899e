"""C and C++. One grammar serves both, since a `.h` file may be either."""

from collections.abc import Iterator

from defectscan.languages.c import hunks, splitting
from defectscan.languages.c.conventions import CONVENTIONS
from defectscan.languages.c.lexer import CLexer
from defectscan.languages.interface import Language, ReferenceTool
from defectscan.languages.kinds import Kind, vocabulary
from defectscan.languages.structure import ParsedFile
from defectscan.records.statements import Statement

_C_WORDS = {
    Kind.CONSTANT: "true false nullptr NULL",
    Kind.CHOICE: "case ? ||",
    Kind.AND: "&&",
    Kind.BLOCK: "switch do",
    Kind.OTHER: """goto -> ++ -- ::
        alignas alignof asm auto bool char const constexpr default double enum extern
        float inline int long register restrict short signed sizeof static static_assert struct
        thread_local typedef typeof union unsigned void volatile _Alignas _Alignof _Atomic _Bool
        _Complex _Generic _Noreturn _Static_assert _Thread_local""",
}
_CPP_WORDS = {
    Kind.CONSTANT: "this",
    Kind.CHOICE: "and or",
    Kind.HANDLER: "catch",
    Kind.TRY: "try",
    Kind.OTHER: """throw co_return co_yield co_await new delete <=>
        char8_t char16_t char32_t class concept const_cast consteval constinit decltype
        dynamic_cast explicit export friend mutable namespace noexcept not operator private
        protected public reinterpret_cast requires static_cast template typeid typename using
        virtual wchar_t xor""",
}


class _C(CLexer, Language):
    name = "c"
    suffixes: tuple[str, ...] = (".c", ".c.inc", ".pgc")
    conventions = CONVENTIONS
    vocabulary = vocabulary(_C_WORDS)
    string_prefix = rb"(?:u8|[LuU])?R?"
    code_start = staticmethod(splitting.code_start)
    classify_hunk = staticmethod(hunks.classify)
    has_classes = False

    def parse(self, text: bytes) -> ParsedFile:
        from defectscan.languages.c.declarations import CFile

        return CFile(text, has_classes=self.has_classes)

    def statements(self, text: bytes) -> Iterator[Statement]:
        return splitting.split(self.tokens(text))

    def reference_tool(self) -> ReferenceTool:
        from defectscan.languages.c import reference

        return reference


class _Cpp(_C):
    name = "cpp"
    suffixes = (
        *(".cc", ".cp", ".cpp", ".cxx", ".c++", ".C"),
        *(".h", ".hh", ".hp", ".hpp", ".hxx", ".h++"),
        *(".inl", ".ipp", ".tcc", ".tpp", ".txx", ".cc.inc", ".cpp.inc", ".h.inc"),  # included code
        *(".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp", ".mxx"),  # modules
        *(".cu", ".cuh", ".hip", ".ino"),  # CUDA, HIP and Arduino
    )
    vocabulary = vocabulary(_C_WORDS, _CPP_WORDS)
    has_classes = True


C, CPP = _C(), _Cpp()
