"""What the domain of a mail address says about its holder."""

# Anyone can get an address here, so sharing one of these with the owner means nothing.
_PUBLIC_NAMES = frozenset(
    """126 163 aim aol att bellsouth bigpond bluewin btinternet charter comcast cox daum disroot
    duck earthlink email fastmail foxmail free freenet gmail gmx googlemail hanmail hey hotmail
    hushmail icloud inbox interia kakao laposte libero live mac mail mailbox mailfence me msn naver
    o2 onet optonline orange outlook pm pobox posteo proton protonmail qq rambler rediffmail
    rocketmail rogers runbox sbcglobal seznam sfr shaw sina sky t-online tuta tutamail tutanota uol
    verizon virginmedia wanadoo web wp xs4all yahoo yandex ymail zoho zohomail""".split()  # noqa: SIM905
)


# These write to a firm's people from a domain of their own, under the name of whoever acted.
_HOSTED_SERVICES = tuple(
    f".{domain}"
    for domain in """asana.com atlassian.net bamboohr.com basecamp.com calendly.com clickup.com
    docusign.net dropbox.com figma.com freshdesk.com freshservice.com github.com gitlab.com
    greenhouse.io groups.io helpscoutapp.com intercom-mail.com lever.co linear.app linkedin.com
    monday.com myworkday.com notion.so service-now.com sharepointonline.com slack.com trello.com
    youtrack.cloud zendesk.com zoom.us""".split()  # noqa: SIM905
)


def is_hosted_service(domain: str) -> bool:
    return f".{domain}".endswith(_HOSTED_SERVICES)


def domain_of(address: str) -> str:
    return address.rpartition("@")[2] if "@" in address else ""


def is_public(domain: str) -> bool:
    return domain.partition(".")[0] in _PUBLIC_NAMES and domain.count(".") <= 2


def firm_of(address: str) -> str:
    """Who stands behind an address: an airline may confirm from one and cancel from another."""
    domain = domain_of(address)
    return domain if domain and not is_public(domain) else address
