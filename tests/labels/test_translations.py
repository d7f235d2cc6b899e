# ruff: noqa: RUF001 (full-width punctuation is meant)
import unicodedata

import pytest

from defectscan.labels.messages import read_message


@pytest.mark.parametrize(
    ("subject", "word"),
    [
        ("修复添加用户时的错误", "修复"),
        ("【修复】超时后连接未关闭", "修复"),
        ("新增导出功能，修正日期格式", "修正"),
        ("修复注释解析错误", "修复"),
        ("队列为空时崩溃", "崩溃"),
        ("ユーザー追加時の不具合を修正", "修正"),
        ("로그인 오류를 수정했습니다", "수정"),
        ("Исправлена ошибка при чтении файла", "исправлена"),
        ("Fehler beim Öffnen leerer Dateien behoben", "behoben"),
        ("Tippfehler behoben, der zum Absturz führte", "behoben"),
        ("Corrigé le calcul de la durée", "corrigé"),
        ("Corrección del cálculo de fechas", "corrección"),
        ("Arregla el cierre de sesión", "arregla"),
        ("Correção do cálculo do frete", "correção"),
        ("core: conserta o limite", "conserta"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_fix_is_read_and_its_word_is_quoted(subject, word, form):
    verdict = read_message(unicodedata.normalize(form, subject))
    assert (verdict.fix, verdict.explicit, verdict.why) == (
        True,
        True,
        f'the subject says "{word}"',
    )


@pytest.mark.parametrize(
    "subject",
    [
        "修复文档中的错别字",
        "fix：修正拼写错误",
        "修复 build 脚本",
        "新增自动修复功能",
        "添加崩溃上报",
        "誤字を修正",
        "自動修正機能を追加",
        "오타 수정",
        "README 수정",
        "Исправлена опечатка",
        "Добавлен префикс для логов",
        "Tippfehler korrigiert",
        "Automatische Korrektur hinzugefügt",
        "Correction d'une faute de frappe",
        "Corrige la documentation",
        "Corrige una errata",
        "Agrega un arreglo de nombres",
        "Corrige erro de digitação",
        "Reparameterize the curve",
    ],
)
def test_chores_and_other_work_are_no_fixes(subject):
    assert not read_message(subject).fix
