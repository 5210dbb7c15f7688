"""The words that the guards know. `risky_words` in the config adds to them."""


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in text.split(","))


_SIGN_OUT = _phrases(
    "sign out, signout, log out, logout, log off, logoff, sign off, end session, abmelden, ausloggen, déconnexion,"
    "déconnecter, cerrar sesión, sair, terminar sessão, esci, disconnetti, uitloggen, afmelden, wyloguj, выйти,"
    "ログアウト, 退出, 登出, 로그아웃"
)
_SIGN_IN = _phrases(
    "sign in, signin, log in, login, log on, logon, anmelden, einloggen, connexion, se connecter, iniciar sesión,"
    "entrar, accedi, inloggen, zaloguj, войти, ログイン, 登录, 로그인"
)


def _acts(*entries: str) -> tuple[tuple[str, ...], ...]:
    return tuple(map(_phrases, entries))


_CALL_OFF = (
    "cancel order, cancel subscription, cancel plan, cancel membership, cancel account, cancel booking,"
    "cancel reservation, stornieren, kündigen, résilier, 解約, 退会"
)
CALL_OFF = _phrases(_CALL_OFF)
# Each entry is one act, in its several wordings. A step that means one act has not asked for the others of its kind.
RISKS = {
    "deletes": _acts(
        "delete, remove, erase, destroy, discard, trash, löschen, entfernen, supprimer, effacer, eliminar, borrar,"
        "excluir, apagar, remover, elimina, cancella, rimuovi, verwijderen, usuń, sil, удалить, видалити, διαγραφή,"
        "حذف, מחק, מחיקה, हटा, ลบ, 削除, 删除, 刪除, 삭제, 🗑",
        "wipe, purge, clear all, clear history, clear data, clear cart, empty cart, empty basket, empty bin",
        "reset, start over",
        "revoke",
        "forget",
        "uninstall",
        "terminate, deactivate, close account, close my account, close your account",
        "unsubscribe",
        _CALL_OFF,
    ),
    "pays": _acts(
        "pay, buy, purchase, place order, place your order, place my order, place the order, order now, confirm order,"
        "complete order, submit order, confirm payment, make payment, make a payment, submit payment, complete payment,"
        "book now, confirm booking, bezahlen, kaufen, bestellen, payer, acheter, commander, pagar, comprar, paga,"
        "acquista, betalen, kopen, zapłać, öde, оплатить, купить, ادفع, شراء, שלם, भुगतान, खरीद,"
        "購入, 支払, 支付, 购买, 결제",
        "donate",
        "subscribe",
        "upgrade",
        "transfer",
        "withdraw",
        "refund",
        "charge",
    ),
    "sends": _acts(
        "send, resend, senden, absenden, envoyer, enviar, invia, verzenden, versturen, wyślij, gönder, отправить,"
        "إرسال, أرسل, שלח, भेज, 送信, 发送, 보내기",
        "publish, post now, post comment, post reply, veröffentlichen, publier, publicar, pubblica, опубликовать",
        "invite",
        "broadcast",
        "deploy",
    ),
    "signs out": (_SIGN_OUT,),
}
# Alone these close a form. With an object, as in Cancel flight, they take something away.
CANCELS = _phrases("cancel, annuler, cancelar, annulla, anuluj, отменить")
HARMLESS_TO_CANCEL = frozenset(
    _phrases("changes, edit, editing, search, selection, upload, reply, close, go, back, return, esc, l, la, le, les")
)
# Risky as a control's whole name, though ordinary inside a longer one. Each stands for this act.
RISKY_ALONE = {"post": "publish", "order": "pay"}

# A step that deletes one thing did not mean to delete these.
SWEEPING = frozenset(_phrases("all, everything, account, profile, workspace, organization, organisation, database"))
FILLER = frozenset(
    _phrases("a, an, the, my, your, this, these, it, now, yes, please, to, from, and, of, button, btn, link, icon, css")
)
# These mean whatever the dialog around them asks.
AFFIRMATIVES = frozenset(
    _phrases(
        "ok, okay, yes, confirm, continue, proceed, do it, i am sure, yes i m sure, sure, ja, bestätigen, oui,"
        "confirmer, sí, sì, sim, confirmar, tak, evet, да, так, подтвердить, نعم, כן, はい, 是, 确定, 确认, 예, 확인"
    )
)
NEGATIONS = frozenset(_phrases("not, don, dont, never, no, without, nicht, kein, pas, non, não"))

# Any two sides of one entry are opposites.
OPPOSITES: tuple[tuple[tuple[str, ...], ...], ...] = (
    (_SIGN_IN, _SIGN_OUT, _phrases("sign up, signup, register, create account, create an account, registrieren")),
    *(
        tuple(map(_phrases, entry.split("/")))
        for entry in (
            "accept, agree, allow, approve, confirm, yes, ok, akzeptieren, accepter, aceptar"
            "/ decline, reject, deny, disagree, refuse, block, no, cancel, ablehnen, refuser, rechazar",
            "next, forward, continue, proceed, weiter, suivant, siguiente"
            "/ back, previous, prev, cancel, zurück, retour, précédent, atrás, anterior",
            "save, submit, apply, keep, done, finish, speichern, enregistrer, guardar"
            "/ cancel, discard, reset, undo, revert, abbrechen, annuler, cancelar",
            "add, create, insert / remove, delete",
            "open, show, expand, more, maximize / close, hide, collapse, less, fewer, minimize",
            "enable, activate, turn on, switch on / disable, deactivate, turn off, switch off",
            "start, play, resume / stop, pause",
            "increase, increment, plus, zoom in / decrease, decrement, minus, zoom out",
            "upload, import / download, export",
            "up, ascending, newest, newer / down, descending, oldest, older",
            "check in / check out",
            "opt in / opt out",
            "first, given / last, family, surname",
            "billing / shipping, delivery",
            "min, minimum / max, maximum",
            "public / private",
            "buy / sell",
            "deposit / withdraw",
            "undo / redo",
            "join / leave",
        )
    ),
)
# As in follow and unfollow, or connect and disconnect.
NEGATING_PREFIXES = ("un", "dis", "de")
