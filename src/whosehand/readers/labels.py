"""What mail programs call the fields of a header, in lower case."""


def _labels(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


SENDER = _labels(
    """from sender von absender de de_la da van fra från frá od nadawca mittente expéditeur
    expeditorul remitente remetente lähettäjä feladó saatja no nuo šalje pošiljatelj kimden gönderen
    kimdən nga oddi_wrth ó nork dari daripada mula_kay kutoka từ người_gửi από от от_кого
    отправитель від від_кого од ад кімнен მისგან من از منجانب מאת से प्रेषक থেকে จาก 发件人 寄件者
    寄件人 發件人 差出人 送信元 送信者 보낸_사람 보낸사람"""
)
SUBJECT = _labels(
    """subject re betreff objet sujet asunto assunto assumpte oggetto onderwerp emne ämne efni aihe
    tárgy temat téma teema tema tēma předmět predmet zadeva naslov subiect subiectul konu subjek
    perihal chủ_đề θέμα тема относно الموضوع موضوع נושא विषय เรื่อง 主题 主旨 主題 件名 제목"""
)
OTHER = _labels(
    """to cc bcc sent date reply-to importance attachments message-id an gesendet datum à pour
    envoyé para enviado fecha data a inviato aan verzonden кому дата отправлено"""
)
