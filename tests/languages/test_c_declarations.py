import pytest

from defectscan.languages.c import CPP
from tests.languages.reading import names, only, read, shapes

MACROS_AROUND_DECLARATIONS = [
    ("API(int) f(void) {}", "f"),
    ("static void PRINTF_LIKE(1, 2) f(const char *s, ...) {}", "f"),
    ("static void printf_like(1, 2) f(const char *s, ...) {}", "f"),
    ("void f(struct a *p) __acquires(p->lock) __releases(q) {}", "f"),
    ("void __f(void) __must_hold(x) {}", "__f"),
    ("void F(int a) const LOCKS(m) {}", "F"),
    ("DECLARE(a)\nDECLARE(b)\nstatic int f(void) {}", "f"),
    ("declare(a, b)\nresult_t f(thing_t) {}", "f"),
    ("IMPLEMENT(Foo)\nFoo::Foo() {}", "Foo::Foo"),
    ("__declspec(dllexport) int __stdcall f(int a) {}", "f"),
    ("int f(void) __attribute__((cold)) {}", "f"),
    ("STACK_OF(X509) *f(void) {}", "f"),
    ("STACK_OF(X509) *X509_F(void) {}", "X509_F"),
    ("BEGIN_NAMESPACE\nint f() {}\nEND_NAMESPACE", "f"),
    ("int TRANS(Open)(int fd) {}", "TRANS(Open)"),
    ("struct ALIGNED(8) A { void f() {} };", "A::f"),
    ("struct __attribute__((packed)) A { void f() {} };", "A::f"),
    ("class API ALIGNED(8) Box final : public Base<int> { void f() {} };", "Box::f"),
    ('class DEPRECATED("no") API Box { void f() {} };', "Box::f"),
    ("class Box { Q_OBJECT PROPERTY(int a) public slots: void f() {} };", "Box::f"),
    ("class Box { NO_COPY(Box) public: Box() {} };", "Box::Box"),
]
DEFINED_BY_MACROS = [
    ("TEST(Suite,\n     Name) {}", "TEST(Suite, Name)"),
    ("namespace a { TEST_F(Suite,Name) {} }", "a::TEST_F(Suite, Name)"),
    ("SYSCALL_DEFINE2(open, const char *, path, int, flags) {}", "SYSCALL_DEFINE2(open)"),
    ("SYSCALL_DEFINE1(close, int, fd) {}", "SYSCALL_DEFINE1(close)"),
    ("static PHP_FUNCTION(strlen) {}", "PHP_FUNCTION(strlen)"),
    ('TEST_CASE("adds up", "[sum]") {}', 'TEST_CASE("adds up", "[sum]")'),
    ("TEST_END\n\nTEST_BEGIN(second) {}", "TEST_BEGIN(second)"),
    ("INSTANTIATE(a, b)\nTEST(c, d) {}", "TEST(c, d)"),
    ("struct DB { DB(Options) {} };", "DB::DB"),
]
DECLARATORS = [
    ("void (*signal(int sig, void (*handler)(int)))(int) {}", "signal"),
    ("result_t (*pick(int which))(int, int) {}", "pick"),
    ("int (*rows(void))[3] {}", "rows"),
    ("int (&cells())[3] {}", "cells"),
    ("void (Box::*member())() const {}", "member"),
    ("void (*(*twice(int a))(int))(int) {}", "twice"),
    ("void (WINAPI *find(const char *name))(void) {}", "find"),
    ("API int (isalpha)(int c) {}", "isalpha"),
    ("API size_t (max) (int c) {}", "max"),
    ("struct point origin(void) {}", "origin"),
    ("struct point *ORIGIN(void) {}", "ORIGIN"),
    ("enum colour paint(enum colour c) {}", "paint"),
    ("struct { int a; } unnamed(void) {}", "unnamed"),
    ("main() {}", "main"),
    ("main(argc, argv) int argc; char **argv; {}", "main"),
    ("int proto(a);\nint old(a, f) int a; int (*f)(); {}", "old"),
    ("void (*old(sig, f))() int sig; void (*f)(); {}", "old"),
    ("int old(p) struct point *p; {}", "old"),
    ("int größe(int $a) {}", "größe"),
]
CPP_KEYWORDS_AS_NAMES = [
    ("int class(int new) {}", "class"),
    ("int delete(struct class *this) {}", "delete"),
    ("struct namespace *find(void) {}", "find"),
    ("struct class make(int private) {}", "make"),
    ("struct operator *parse(int template) {}", "parse"),
    ("static int operator(int a) {}", "operator"),
    ("static int template(int a) {}", "template"),
    ("static int namespace(int a) {}", "namespace"),
    ("static int try(void) {}", "try"),
    ("static int requires(int a) {}", "requires"),
    ("void throw(int code) {}", "throw"),
    ("int operator_count(void) {}", "operator_count"),
    ("struct s { int public : 1; int class; }; int f(void) {}", "f"),
]
TEMPLATES_AND_QUALIFIERS = [
    ("namespace a::b { template <class T> void C<T, D<T>>::f() {} }", "a::b::C::f"),
    ("namespace a { namespace { inline namespace v1 { void f() {} } } }", "a::v1::f"),
    ("template <class T> struct A<T *> { A() {} };", "A::A"),
    ("struct A::B : C { ~B() override {} };", "A::B::~B"),
    ("A::~A() {}", "A::~A"),
    ("void ::a::f() {}", "a::f"),
    ("template <> void f<std::pair<int, int>>(int) {}", "f"),
    ("template <class T = int, int N = (1 > 2)> void f() {}", "f"),
    ("template <int N, enable_if_t<(N < 19), int> = 0> void f() {}", "f"),
    ("template <int N, enable_if_t<N < 19, int> = 0> void f() {}", "f"),
    ("template <int N, bool B = N < 8> struct A { void f() {} };", "A::f"),
    ("template <int N, int M = N << 1, bool B = N >= 2> void f() {}", "f"),
    ("template <class T, T V = T{}> void f() {}", "f"),
    ("template <template <class> class C> void f() {}", "f"),
    ("template <class T> enable_if_t<A<T>{} && sizeof(T) == 1> f() {}", "f"),
    ("conditional_t<sizeof(A) < sizeof(B), A, B> f(A a) {}", "f"),
    ("template <int N> enable_if_t<N >= 64, bool> f() {}", "f"),
    ("std::function<void(int)> f() {}", "f"),
    ("decltype(a(b)) f() {}", "f"),
    ("auto f() -> decltype(g(T{})) {}", "f"),
    ("auto f() -> struct point {}", "f"),
    ("auto f() const && noexcept -> int (*)(int) {}", "f"),
    ("void f() throw(int) {}", "f"),
    ("void f(T t) requires (A<T> && b(1)) {}", "f"),
    ("void f(T t) requires requires { t.a(); } {}", "f"),
    ("void f(T t) requires A<T> && requires (T u) { { u } -> B; } {}", "f"),
    ("template <class T> requires requires (T t) { t.a(); } void f() {}", "f"),
    ("template <class T> requires (sizeof(T) > 1) struct A { void f() {} };", "A::f"),
    ("void f(Options o = {}, Hook h = [] { return 1; }) {}", "f"),
    ('[[nodiscard, gnu::cold]] int f [[deprecated("no")]] () {}', "f"),
    ("struct A { explicit(B<T>) A(int) {} };", "A::A"),
    ("struct A : decltype(b()) { void f() {} };", "A::f"),
    ('extern "C" int f() {}', "f"),
    ("export module m; export { int f() {} }", "f"),
]
OPERATORS = [
    ("bool operator < (A a, A b) {}", "operator<"),
    ("auto operator<=>(A a, A b) {}", "operator<=>"),
    ("A &operator<<=(A a, int b) {}", "operator<<="),
    ("template <> A operator>> <int>(A a, int b) {}", "operator>>"),
    ("A &A::operator=(A &&) {}", "A::operator="),
    ("B *A::operator->() {}", "A::operator->"),
    ("A operator,(A, A) {}", "operator,"),
    ("void *operator new [] (size_t) {}", "operator new[]"),
    ("A::operator unsigned long() const {}", "A::operator unsigned long"),
    ("A::operator const char *() const {}", "A::operator const char*"),
    ("A::operator std::vector<int>() const {}", "A::operator std::vector"),
    ("A::operator struct point() const {}", "A::operator struct point"),
    ("int A::operator() [[nodiscard]] (int a) const {}", "A::operator()"),
    ('long operator"" _km(long double) {}', 'operator""_km'),
]
NO_FUNCTIONS = [
    "int table[] = { f(1), { 2 } };",
    "struct ops ops = { .run = run };",
    "enum class Colour : char { red = f(1) };",
    "auto twice = [](int v) { if (v) { return 2; } };",
    "Box box{1, [] { for (;;) {} }};",
    "struct A { int a{1}, b = {2}; int c : 3; void f(B b = {}); A() = default; };",
    "REGISTER(name, { if (a) { b(); } });",
    "#define BODY(x) void x() { \\\n }",
    "template <class T> concept C = requires (T t) { t.a(); } && D<T>;",
    "struct { int a; } pairs[COUNT(3)] = { {1} };",
    "using Power = constant<next * (Valid{} ? base : 1)>;",
    "static Hook hook([](int a) { return a; });",
]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        *MACROS_AROUND_DECLARATIONS,
        *DEFINED_BY_MACROS,
        *DECLARATORS,
        *CPP_KEYWORDS_AS_NAMES,
        *TEMPLATES_AND_QUALIFIERS,
        *OPERATORS,
    ],
)
def test_a_function_is_named_and_the_next_is_still_found(code, name):
    assert names(CPP, f"{code}\nvoid next() {{}}") == [name, "next"]


@pytest.mark.parametrize("code", NO_FUNCTIONS)
def test_other_braces_are_not_functions(code):
    assert names(CPP, f"{code}\nvoid next() {{}}") == ["next"]


@pytest.mark.parametrize(
    "code",
    [
        "A::A() : a{1}, b{2}\n{\n}",
        "A::A() : a(f({1})), b([] { return 1; }()), c{}\n{\n}",
        "A::A() noexcept : Bases<T>{t}...\n{\n}",
        "A::A() try : a{1} {\n} catch (int) {\n} catch (...) {}",
        "void f() try {\n}\ncatch (...) {}",
    ],
)
def test_initialisers_and_handlers_are_part_of_the_function(code):
    function, following = read(CPP, f"{code}\n::B next() {{}}").functions
    assert (function.start_line, function.end_line, following.name) == (1, 3, "next")


@pytest.mark.parametrize(
    ("parameters", "count"),
    [
        ("", 0),
        (" void /* none */ ", 0),
        ("void *p", 1),
        ("const char *format, ...", 2),
        ("map<int, pair<int, int>> m, int (*f)(int, int)", 2),
        ("Point p = {1, 2}, char c = ',', bool b = 1 < 2", 3),
    ],
)
def test_parameters_are_counted(parameters, count):
    assert only(CPP, f"void f({parameters}) {{}}").metrics.parameters == count


def test_methods_of_local_classes_are_functions_of_their_own():
    source = read(
        CPP,
        """
        void outer(int a) {
            struct Local : Base {
                int get() {
                    struct { void operator()() { while (1) {} } } inner;
                    return a ? 1 : 2;
                }
            };
            struct point p = {1, 2};
            if (a) {}
        }
        """,
    )
    assert shapes(source) == [
        ("outer", 1, 10, 2),
        ("outer::Local::get", 3, 6, 2),
        ("outer::Local::get::operator()", 4, 4, 2),
    ]


def test_a_method_has_one_name_inside_and_outside_its_class():
    inside = "namespace n { template <class T> class C { void m() {} }; }"
    outside = "namespace n { template <class T> void C<T>::m() {} }"
    assert names(CPP, inside) == names(CPP, outside) == ["n::C::m"]


@pytest.mark.parametrize(
    "hidden",
    [
        r"""c = '"'; c = '{'; c = '\''; c = '\\'; c = u8'a'; c = L'}';""",
        r"""s = "\"{ if"; s = "\\"; s = "// {"; s = "/* {";""",
        's = "if \\\n {";',
        's = u8R"x(if )" {)x"; s = LR"({)"; s = ERROR"({";',
        "/* ' \" { if */ /**/ /***/ /*/ { */",
        "// if { \\\n while {\n",
        "\n#define OPEN { /* if\n { */ if (\n",
        "\n#error don't {\n",
        "\n#include <a//b.h>\n",
    ],
)
def test_literals_comments_and_directives_hide_what_they_hold(hidden):
    source = read(CPP, f"void f() {{ {hidden} }}\nvoid g() {{}}".encode())
    assert [(each.name, each.metrics.cyclomatic) for each in source.functions] == [
        ("f", 1),
        ("g", 1),
    ]
    assert source.doubt is None
