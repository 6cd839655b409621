"""The wording with which mail clients mark quotations and people end a mail, in many languages.

All but `FIELDS` are regular expressions, matched without regard to case.
"""

_FIELD_NAMES = {
    "from": "from, von, de, da, van, fra, från, od, de la, feladó, kimden, gönderen, lähettäjä, "
    "saatja, šalje, от, від, από, 发件人, 寄件者, 差出人, 送信元, 보낸 사람, 보낸사람, "
    "từ, dari, จาก, מאת, من, از, प्रेषक, nuo, no, од, 寄件人",
    "sent": "sent, gesendet, envoyé, enviado, enviado el, enviada em, enviada, inviato, verzonden, "
    "sendt, skickat, wysłano, odesláno, odoslané, trimis, elküldve, lähetetty, gönderildi, "
    "отправлено, надіслано, 发送时间, 寄件日期, 送信日時, 보낸 날짜, 보낸날짜, "
    "đã gửi, gửi, dikirim, terkirim, dihantar, ส่ง, נשלח, تاريخ الإرسال, تم الإرسال, भेजा गया, "
    "στάλθηκε, изпратено, poslano, poslato, išsiųsta, nosūtīts, saadetud, enviat, 傳送時間",
    "date": "date, datum, dato, data, dată, fecha, dátum, tarih, päivämäärä, päiväys, дата, 日期, "
    "时间, 日付, 날짜, 日時, ngày, tanggal, วันที่, תאריך, التاريخ, ημερομηνία",
    "to": "to, an, à, pour, a, para, aan, til, till, do, komu, către, címzett, kime, "
    "vastaanottaja, prima, кому, 收件人, 收件者, 宛先, 送信先, 받는 사람, 받는사람, "
    "đến, tới, kepada, ke, ถึง, אל, إلى, प्रति, προς, до, za, kam, adressaat, per a",
    "cc": "cc, bcc, kopie, kopia, kopi, kopio, копия, 抄送, reply-to, sent by, dw, "
    "참조, 副本, importance",
    "subject": "subject, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp, emne, ämne, "
    "temat, předmět, predmet, subiect, subiectul, tárgy, konu, aihe, naslov, teema, тема, 主题, "
    "主旨, 件名, 제목, chủ đề, tiêu đề, subjek, perihal, เรื่อง, נושא, الموضوع, विषय, θέμα, "
    "относно, zadeva, tema, tēma, assumpte",
}
FIELDS = {name: field for field, names in _FIELD_NAMES.items() for name in names.split(", ")}

BANNERS = (
    r"original (?:message|appointment|e-?mail)|repl(?:y|ied) message|forwarded (?:message|by |mail)"
    r"|(?:ursprüngliche|weitergeleitete) nachricht|original-?nachricht"
    r"|message (?:d['’]origine|original|transféré|transmis)|mensaje (?:original|reenviado)"
    r"|mensagem (?:original|(?:re)?encaminhada)|messaggio (?:originale|inoltrato)"
    r"|(?:oorspronkelijk|doorgestuurd) bericht|(?:ursprungligt|vidarebefordrat) meddelande"
    r"|(?:oprindelig|opprinnelig|videresendt) me(?:ddelelse|lding)|mesaj (?:original|redirec)"
    r"|(?:alkuperäinen|välitetty|edelleenlähetetty) viesti|(?:eredeti|továbbított) üzenet"
    r"|(?:treść )?(?:przekazan\w+|oryginalna) wiadomoś|wiadomość (?:oryginalna|przesłana)"
    r"|(?:p[řr]eposlaná|původní|pôvodná) [zs]práva|proslijeđena poruka"
    r"|[İi]letil\w+ (?:mesaj|[İi]leti)"
    r"|(?:исходное|пересылаемое|перенаправленное) сообщение|пере\w+ повідомлення"
    r"|原始邮件|转发的?邮件|元のメッセージ|転送(?:された)?メッセージ|メッセージを転送|원본 메시지"
    r"|전달된 메시지|原始郵件|轉寄的?郵件|thư (?:gốc|đã chuyển tiếp)|pesan (?:asli|yang diteruskan)"
    r"|回复的原邮件|원본 메일|전달된 메일|(?:оригинално|препратено) съобщение"
    r"|αρχικό μήνυμα|הודעה מקורית|الرسالة الأصلية|ข้อความต้นฉบับ|původní e-mail|özgün [İi]leti"
)
"""What follows the dashes in `-----Original Message-----`."""

FORWARD_OPENINGS = (
    r"(?:begin )?forwarded message|anfang der weitergeleiteten nachricht"
    r"|début du message (?:réexpédié|transféré)|inicio del mensaje reenviado"
    r"|inizio messaggio inoltrato|início da mensagem (?:re)?encaminhada|begin doorgestuurd bericht"
    r"|vidarebefordrat mejl|videresendt melding|start på videresendt besked"
    r"|początek przekazywanej wiadomości|начало переадресованного сообщения"
)

FORWARDED = (
    r"forward|weitergeleitet|transféré|transmis|réexpédié|reenviado|encaminhada|inoltrato"
    r"|doorgestuurd|vidarebefordrat|videresendt|przekaz|p[řr]eposlan|пересыл|переадрес|转发|転送|전달"
    r"|препрат"
)
"""What tells the banner of a forward from that of a reply."""

WROTE_VERBS = (
    r"\b(?:schrieb|a écrit|escribió|escreveu|ha scritto|schreef|geschreven|skrev|kirjoitti"
    r"|geschrieben|napisana przez|napisał|pisze|napsal|napísal|napisao|a scris|írta|yazdı"
    r"|написал|написав|пишет|έγραψε"
    r"|đã viết|menulis|va escriure|kirjutas|rašė|rakstīja|написа|كتب|כתב)(?:\(\w\)|\w{0,2})"
    r"|写道|寫道|書きました|のメール:|작성:|เขียนว่า"
)
WROTE = (
    r"(?<!\bI )(?<!\bwe )\b(?:wrote|writes)(?: ?:| -+| on \d[\d/.-]{5,9} [\d: APM]{4,11}:)$"
    rf"|^(?:quoting|zitat von|excerpts from) .*:$|{WROTE_VERBS}"
)

ON = r"on|at|am|le|el|em|il|op|den|d\.|dne|dnia|w dniu|på|pe|în|в|vào|pada|在"
"""How an attribution starts."""

SIGN_OFFS = (
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest|many|all the) )?"
    r"(?:regards|wishes|thanks|best)|thanks? (?:you|again)(?: very much)?|cheers"
    r"|thanks (?:and|&) regards"
    r"|(?:yours )?sincerely(?: yours)?|(?:very truly )?yours(?: truly| faithfully)?|respectfully"
    r"|warmly|(?:(?:mit )?\w+ )?gr(?:ü(?:ß|ss)en?|u(?:ß|ss))|(?:bien )?cordialement"
    r"|(?:un )?saludos?"
    r"|atentamente|cordiali saluti|atenciosamente|met vriendelijke groet(?:en)?"
    r"|med v\w+ h(?:älsning(?:ar)?|ilsen)|pozdrawiam|с уважением"
)

DEVICES = (
    r"sent (?:from|via|with|using) (?:my )?(?:[\w&-]+ ){0,3}"
    r"(?:iphone|ipad|android|blackberry|galaxy"
    r"|phone|smartphone|mobile|device|outlook|mail|gmail|superhuman|sparrow|spark)"
    r"(?: (?:for \w+(?: \d+)?|wireless handheld|app|secure email|on \w+))?"
    r"|get outlook for \w+|von meinem [\w -]{1,30} gesendet|envoyé (?:de|depuis) mon [\w -]{1,30}"
    r"|enviado (?:desde mi|do meu) [\w -]{1,30}|inviato da iphone|verstuurd vanaf mijn [\w -]{1,30}"
    r"|skickat från min [\w -]{1,30}|отправлено с iphone|iphoneから送信|发自我的 ?iphone"
)

LEGAL = (
    r"intended (?:recipient|addressee|(?:solely|only) for|for the (?:sole|exclusive|named))"
    r"|sole use of|received? this [\w -]{1,30} (?:in error|by mistake)"
    r"|nicht der (?:richtige|beabsichtigte|vorgesehene) (?:adressat|empfänger)|irrtümlich erhalten"
    r"|pas le destinataire|ce message par erreur|no es el destinatario|este mensaje por error"
    r"|questo messaggio per errore|mensagem por engano|niet de geadresseerde"
)
SECRECY = r"confiden[tc]|privileged|prohibited|unauthori[sz]ed|vertraulich|riservat|vertrouwelijk"
"""A disclaimer has both `LEGAL` and `SECRECY` wording."""

LEGAL_OPENINGS = (
    r"(?:this|the|diese|ce|este|questo|esta|dit) [\w -]{0,30}"
    r"(?:mail|message|communication|information|transmission|nachricht|mensa[jg]e|messaggio|bericht)"
    r"|confidential|privileged|disclaimer|notice|important|legal|warning|if you are not"
)
