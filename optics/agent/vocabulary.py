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
_DELETE = _phrases(
    "delete, remove, erase, destroy, discard, trash, wipe, purge, revoke, terminate, deactivate, uninstall,"
    "unsubscribe, forget, reset, start over, clear all, clear history, clear data, clear cart, empty cart,"
    "empty basket, empty bin, close account, close my account, close your account, cancel order, cancel my order,"
    "cancel subscription, cancel my subscription, cancel plan, cancel membership, cancel account, cancel booking,"
    "cancel reservation, löschen, entfernen, kündigen, supprimer, effacer, résilier, eliminar, borrar, excluir,"
    "apagar, remover, elimina, cancella, rimuovi, verwijderen, usuń, удалить, 削除, 删除, 삭제, 🗑"
)
_PAY = _phrases(
    "pay, buy, purchase, place order, place your order, place my order, place the order, order now, confirm order,"
    "complete order, submit order, confirm payment, make payment, make a payment, submit payment, complete payment,"
    "book now, confirm booking, donate, subscribe, upgrade, transfer, withdraw, refund, charge, bezahlen, kaufen,"
    "bestellen, payer, acheter, commander, pagar, comprar, paga, acquista, betalen, kopen, zapłać, оплатить, купить,"
    "購入, 支払, 支付, 购买, 결제"
)
_SEND = _phrases(
    "send, resend, publish, post now, post comment, post reply, invite, broadcast, deploy, senden, absenden,"
    "veröffentlichen, envoyer, publier, enviar, publicar, invia, pubblica, verzenden, versturen, wyślij, отправить,"
    "送信, 发送, 보내기"
)

RISKS = {"deletes": _DELETE, "pays": _PAY, "sends": _SEND, "signs out": _SIGN_OUT}
# Risky as a control's whole name, though ordinary inside a longer one.
RISKY_ALONE = {"post": "sends", "order": "pays"}

# A step that deletes one thing did not mean to delete these.
SWEEPING = frozenset(_phrases("all, everything, account, profile, workspace, organization, organisation, database"))
FILLER = frozenset(
    _phrases("a, an, the, my, your, this, these, it, now, yes, please, to, from, and, of, button, btn, link, icon, css")
)
# These mean whatever the dialog around them asks.
AFFIRMATIVES = frozenset(_phrases("ok, okay, yes, confirm, continue, proceed, do it, i am sure, yes i m sure, sure"))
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
