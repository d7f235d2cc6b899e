"""Words for fixes and chores in eight languages besides English.

In order: German, French, Spanish, Portuguese, Russian, Chinese, Japanese and Korean.
"""

# ruff: noqa: RUF001 (letters that look Latin are meant)

import re
import unicodedata
from typing import NamedTuple

from defectscan.labels import wording
from defectscan.labels.wording import Terms

_CLAUSE_END = re.compile(r"[,;、。]|\. ")
_WORD = re.compile(r"\w+")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# East Asian verbs: two characters and any Japanese ending, or a Korean word.
_LAST_VERB = re.compile(r"[가-힣]+$|..?[ぁ-ん]*$")


class _Vocabulary:
    """Whole words, listed without accents; Russian stems; and parts of words in East Asian text."""

    def __init__(self, words: str, stems: str, parts: str) -> None:
        self._words, self._stems, self._parts = Terms(words), tuple(stems.split()), parts.split()

    def first_in(self, words: list[str]) -> str | None:
        for word in words:
            if word in self._words:
                return word
            if not word.isascii() and (term := self._term_in(word)):
                return term
        return None

    def _term_in(self, word: str) -> str | None:
        unaccented = unicodedata.normalize("NFD", word).translate(_ACCENTS)
        if unaccented in self._words or word.startswith(self._stems):
            return word
        return next((part for part in self._parts if part in word), None)


_FIXES = _Vocabulary(
    words="""
        behoben, behebe/n, behebt, behebung, fehlerbehebung/en, korrigiert, korrigiere/n,
        korrektur/en, fehlerkorrektur/en, repariert, repariere/n, gefixt, corrige/r/e/s/es/nt,
        correctif/s, repare/r/e, resout, resolu/e/s, resoudre, corregir, corregido/s, corregida/s,
        corregi, corrigio, correccion/es, corrigiendo, corrijo, arregla/r/do/da/dos/das, arreglo/s,
        arregle, soluciona/r/do/da, repara/r/do/da, resuelve, resuelto, corrigi/r/do/da/dos/das/ndo,
        correcao, correcoes, conserta/r/do/da/ndo, conserto, arruma/r/do/ndo, resolvido, фикс/ы
    """,
    stems="исправ поправ почин устран пофикс багфикс хотфикс",
    parts="修复 修復 修正 解决 解決 修好 纠正 修补 を直 解消 수정 해결 고침 고치 고쳤",
)
_FAILURES = _Vocabulary(
    words="""
        absturz/e/es, speicherleck/s, speicherzugriffsfehler, pufferuberlauf, endlosschleife,
        plantage/s, bogue/s, fuite/s, debordement, interblocage, fuga/s, cuelgue/s, desbordamiento,
        vazamento/s, travamento/s, estouro, баг/а/и
    """,
    stems="падени утечк зависан переполнен краш вылет",
    parts="""
        崩溃 崩潰 闪退 泄漏 泄露 死锁 死循环 溢出 越界 空指针
        クラッシュ リーク デッドロック 不具合 크래시 누수 데드락
    """,
)
_CHORES = _Vocabulary(
    words="""
        tippfehler/n, schreibfehler, rechtschreibung, rechtschreibfehler, doku/mentation,
        kommentar/e/en, formatierung, einruckung, warnung/en, compilerwarnung/en, kompilierfehler,
        coquille/s, frappe, orthographe, commentaire/s, formatage, avertissement/s, ortografia,
        ortografico/s, ortografica/s, tipografico/s, tipeo, documentacion, comentario/s,
        advertencia/s, compilacion, sangria, digitacao, documentacao, formatacao, indentacao,
        compilacao
    """,
    stems="опечат орфограф документац комментари форматирован отступ предупрежден сборк компиляц",
    parts="""
        错别字 錯別字 错字 錯字 拼写 拼寫 笔误 文档 文檔 注释 註釋 註解 代码格式 缩进 编译 編譯 警告
        解决冲突 合并冲突 誤字 誤記 脱字 タイポ スペル ドキュメント コメント インデント ビルド
        コンパイル コンフリクト 오타 오탈자 맞춤법 문서 주석 들여쓰기 빌드 컴파일 경고
    """,
)
# With one of these, comments or documents are what the program works on.
_PROCESSING = _Vocabulary(
    words="parsen, parser, parsing, analyse, analisis, analise, lecture, lectura, leitura",
    stems="разбор парс обработ",
    parts="解析 处理 處理 パース 処理 파싱 처리",
)
_OTHER_WORK = _Vocabulary(
    words="""
        hinzugefugt, hinzufugen, fuge, neue/r/s, entfernt, implementiert, umbenannt, ajout/e/er,
        supprime/r, renomme/r, agrega/r/do, anade, anadir, anadido, nuevo, nueva, elimina/r/do,
        implementa/r/do, refactoriza/r, adiciona/r/do/ndo, refatora/r/cao, remocao
    """,
    stems="добав реализ удал рефактор переимен оптимиз",
    parts="新增 添加 增加 实现 支持 重构 优化 删除 追加 実装 削除 リファクタ 추가 구현 삭제 리팩",
)


class ForeignTerms(NamedTuple):
    """The first of each sort that a subject holds."""

    fix: str | None  # or a failure, where there is no word for fixing
    chore: str | None
    other_work: str | None


def foreign_terms(subject: str) -> ForeignTerms:
    clauses = [_WORD.findall(clause) for clause in _CLAUSE_END.split(subject.lower())]
    words = [word for clause in clauses for word in clause]
    mending = [word for clause in clauses if not _is_other_work(clause) for word in clause]
    fix, failure = _FIXES.first_in(mending), _FAILURES.first_in(mending)
    chore = _CHORES.first_in(words) or (fix and _english_chore(words))
    if failure or (chore and _PROCESSING.first_in(words)):
        chore = None
    return ForeignTerms(fix or failure, chore, _OTHER_WORK.first_in(words))


def _is_other_work(clause: list[str]) -> bool:
    """As in "add automatic correction". The main verb opens a clause, or closes it."""
    if not clause:
        return False
    ends = [clause[0], clause[-1]]
    if unicodedata.east_asian_width(clause[0][0]) == "W":
        ends = [clause[0][:2], *_LAST_VERB.findall(clause[-1])]
    return bool(_OTHER_WORK.first_in(ends)) and not _FIXES.first_in(ends)


def _english_chore(words: list[str]) -> str | None:
    """A borrowed word, such as "build". "Errata" are typos in Spanish, but bugs in English."""
    chores = (word for word in words if word in wording.CHORE_OBJECTS or word.startswith("errata"))
    return next(chores, None)
