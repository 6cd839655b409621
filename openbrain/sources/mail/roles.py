"""What the name of a folder or label says about its mail, in the languages of mail clients."""

import re
import unicodedata

from openbrain.text.words import fold


def _plain(name: str) -> str:
    """A name without case and spacing. Short ones keep their accents: Koš is trash, Kos is not."""
    name = re.sub(r"[\s_-]+|\d+$", "", unicodedata.normalize("NFC", name)).casefold()
    return fold(name) if len(name) > 5 else name


def _names(listed: str) -> frozenset[str]:
    return frozenset(map(_plain, listed.split(",")))


_SENT_WORDS = _names(
    """sent, sentitems, sentmail, gesendet, gesendete, envoyés, enviados, enviadas, enviado,
    enviats, inviata, inviati, verzonden, verstuurd, skickat, skickade, sendt, sendte, lähetetyt,
    wysłane, wyslane, odeslané, odesláno, odeslaná, odoslané, odoslaná, elküldött, elküldve,
    trimise, poslano, poslane, poslato, gönderilmiş, gönderilenler, gönderilen, išsiųsti, išsiųsta,
    nosūtītie, saadetud, отправленные, надіслані, відправлені, изпратени, послато,
    послате, απεσταλμένα,
    σταλμένα, terkirim, dihantar, נשלח, שנשלחו, المرسلة, المرسل"""
)
_SENT_NAMES = _SENT_WORDS | _names(
    """보낸편지함, 보낸메일함, 보낸 항목, 送信済み, 送信済みアイテム, 送信済みメール,
    送信済みトレイ, 已发送, 已发送邮件, 已发邮件, 已傳送, 寄件備份, đã gửi, thư đã gửi,
    mục đã gửi, ส่งแล้ว, จดหมายที่ส่งแล้ว, รายการที่ถูกส่ง, भेजे गए, भेजे गए आइटम, ارسال شده, 已傳送郵件,
    已寄郵件, 已发送的邮件, 送信箱, 보낸 메일"""
)
_INBOX = _names(
    """inbox, in, incoming, received, posteingang, boîte de réception, bandeja de entrada,
    recibidos, entrada, caixa de entrada, posta in arrivo, postvak in, inkorg, inkorgen, indbakke,
    innboks, saapuneet, odebrane, skrzynka odbiorcza, doručená pošta, doručené, beérkezett üzenetek,
    beérkező levelek, gelen kutusu, mesaje primite, входящие, вхідні, εισερχόμενα, 받은편지함,
    받은메일함, 受信トレイ, 受信箱, 收件箱, 收件匣, hộp thư đến, kotak masuk, กล่องจดหมาย,
    דואר נכנס, البريد الوارد, علبة الوارد"""
)
_TRASH = """trash, bin, deleted, deleted items, deleted messages, deleted mail, recycle bin,
    wastebasket, recoverable items, papierkorb, gelöscht, gelöschte elemente, gelöschte objekte,
    gelöschte nachrichten, corbeille, éléments supprimés, messages supprimés, papelera, eliminados,
    elementos eliminados, paperera, cestino, posta eliminata, elementi eliminati, lixeira, lixo,
    reciclagem, itens excluídos, itens eliminados, prullenbak, prullenmand, verwijderde items,
    papperskorg, papperskorgen, borttaget, borttagna objekt, papirkurv, slettet post,
    slettede elementer, roskakori, poistetut, kosz, elementy usunięte, usunięte, koš, kôš,
    odstraněná pošta, odstraněné položky, odstránené položky, kuka, törölt elemek, coș de gunoi,
    coș, elemente șterse, otpad, smeće, smeti, izbrisane stavke, izbrisano, çöp kutusu, çöp,
    silinmiş öğeler, šiukšliadėžė, miskaste, prügikast, корзина, удаленные, кошик, видалені, кошче,
    изтрити, κάδος απορριμμάτων, κάδος, διαγραμμένα, 휴지통, 지운편지함, 삭제된 항목, ゴミ箱,
    ごみ箱, 削除済みアイテム, 已删除, 已删除邮件, 废纸篓, 回收站, 垃圾桶, 刪除的郵件, thùng rác,
    mục đã xóa, sampah, tong sampah, item terhapus, ถังขยะ, รายการที่ถูกลบ, אשפה, פריטים שנמחקו,
    المهملات, سلة المهملات, العناصر المحذوفة, ट्रैश, удаленные элементы,
    已删除的邮件, 已刪除的郵件, 削除済み, izbrisani predmeti, item dihapus, kustutatud, slettede"""
_SPAM = """spam, junk, junk mail, junk email, bulk, bulk mail, quarantine, spamverdacht,
    correo electrónico no deseado, e-mail de lixo, ongewenste post, unerwünscht, unerwünschte mails,
    courrier indésirable, indésirables, pourriel, pourriels, correo no deseado, no deseado,
    correu brossa, posta indesiderata, indesiderata, lixo eletrônico, lixo electrónico,
    email de lixo, ongewenste email, ongewenst, skräppost, uønsket mail, uønsket post,
    søppelpost, roskaposti, wiadomości-śmieci, niechciane, nevyžádaná pošta, nevyžiadaná pošta,
    levélszemét, email nedorit, neželjena pošta, gereksiz, gereksiz e-posta, önemsiz e-posta,
    istenmeyen, šlamštas, mēstules, rämpspost, спам, нежелательная почта, небажана пошта,
    ανεπιθύμητα, ανεπιθύμητη αλληλογραφία, 스팸, 스팸함, 스팸편지함, 스팸메일함, 정크 메일,
    迷惑メール, 垃圾邮件, 垃圾箱, 垃圾郵件, thư rác, email rác, email sampah, สแปม, จดหมายขยะ,
    อีเมลขยะ, ספאם, דואר זבל, الرسائل غير المرغوب فيها, البريد العشوائي, स्पैम, önemsiz,
    迷惑メールフォルダ, neželena pošta, skräp, infected items"""
_UNSENT = """drafts, draft, outbox, unsent, unsent messages, templates, entwürfe, entwurf,
    sync issues, postausgang, brouillons, brouillon, boîte d'envoi, borradores, borrador,
    bandeja de salida, 送信トレイ, исходящие, vorlagen, modèles, plantillas,
    esborranys, bozze, bozza, posta in uscita, rascunhos, rascunho, caixa de saída, concepten,
    postvak uit, utkast, utkorg, kladder, kladde, kladd, udkast, udbakke, utboks,
    luonnokset, wersje robocze, kopie robocze, robocze, szkice, koncepty, koncept, rozepsané,
    piszkozatok, piszkozat, ciorne, schițe, mesaje nefinalizate, skice, nacrti, osnutki, taslaklar,
    taslak, juodraščiai, melnraksti, mustandid, черновики, черновик, чернетки, чернови, πρόχειρα,
    임시보관함, 보낼편지함, 下書き, 草稿, 草稿箱, 草稿匣, thư nháp, bản nháp, bản thảo, draf,
    ร่างจดหมาย, แบบร่าง, ฉบับร่าง, טיוטות, المسودات, مسودات, ड्राफ़्ट, 임시저장, 草稿夹"""
_UNWANTED = _names(f"{_TRASH},{_SPAM},{_UNSENT}")
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")


def is_sent_folder(name: str) -> bool:
    """Whether the name is that of the sent folder, or has the word "sent" in it."""
    return is_sent_label(name) or not _SENT_WORDS.isdisjoint(_words(name))


def is_sent_label(label: str) -> bool:
    """Whether a Gmail label is the one for sent mail, which no label of the owner's can be."""
    words = _words(label)
    usual = len(words) == 2 and bool({"messages", "mail", "posta", "mesaje"}.intersection(words))
    return _plain(label) in _SENT_NAMES or (usual and not _SENT_WORDS.isdisjoint(words))


def is_inbox(name: str) -> bool:
    """Whether it is the folder in which mail arrives."""
    return _plain(name) in _INBOX or "inbox" in _words(name)


def is_unwanted(name: str) -> bool:
    """Whether a folder or label is one for spam, trash or mail that was never sent."""
    return _plain(name) in _UNWANTED


def _words(name: str) -> list[str]:
    return [_plain(word) for word in _WORD_BREAK.split(unicodedata.normalize("NFC", name)) if word]
