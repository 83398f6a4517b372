"""Orders, invoices and mails in seven languages, with each phone and business figure labelled.

The texts and their labels are model-labelled, and all names and numbers are invented. A phone is
written ‹so›, and a figure that must come through whole «so». In the forms, a name in braces is
filled with generated values, so that a rule cannot fit just the numbers that are written here.
"""  # noqa: RUF002

# ruff: noqa: RUF001

import random
import re
import string

import phonenumbers

WRITTEN = {
    "US": """
PURCHASE ORDER «4500012345»
Harbor Supply Co, 1200 Market Street, San Francisco CA «94105-1804» ‹(415) 736-2041›
Tel ‹415-736-2041›  Fax ‹415.736.2042›  Toll free ‹1-800-275-2273›
Storm Lantern «10 25.00 250.00»
«1»  «4410-2200-100»  «5»  «8.40»
Phone «12 199.00 2388.00»
Mobile Whiteboard «2 1,250.00 2,500.00»
Subtotal «1 250 000», tax «103,125.00», due «2027-03-10 09:00» or «04/15/2027»
UPS «1Z999AA10123456784», FedEx tracking «7712 3456 7890», USPS «9400 1000 0000 0000 0000 00»
Our order number is «2125551234», invoice «INV/2027/00012», EIN «94-1234567»
Routing «121000248» Account «4152368890»
Hi Dana, call me on ‹4157362041› or my cell ‹+1 (628) 204-7731›, London desk ‹+44 20 7946 0958›.
M: ‹628 204 7731› | T: ‹020 7946 0958›
Reach the dock at ‹(603) 996-3829› x204 before «10:30».
Balance change «+1 250 000.00» against «-12 500.00»
""",
    "GB": """
Invoice no. «00012345» VAT «GB 123 4567 89» Company no. «01234567»
Sort code «20-45-77» Account «01234567» IBAN «GB29 NWBK 6016 1331 9268 19»
Oak shelf «24 18.50 444.00»
Ring Priya on ‹07911 123456› or the office on ‹020 7946 0958›, else ‹(0161) 496 0123›.
Telephone: ‹+44 (0)20 7946 0958› / ‹07911 123457›
Delivered «03/04/2027 10» pallets
""",
    "DE": """
Rechnung Nr. «2027-004512» vom «01.02.2027», Kundennummer «0301234567»
Tel.: ‹030/1234567›, Fax ‹030 1234568›, Mobil ‹0171 2345678›, Zentrale ‹+49 (0)30 1234-567›
Sie erreichen mich unter ‹089 / 123 456 78› oder ‹(040) 3571-2200›.
«010» Sturmlaterne «25 1.250,00 31.250,00»
«020 4410-2200-100 5 8,40 42,00»
IBAN «DE89 3704 0044 0532 0130 00», USt-IdNr. «DE123456789», Steuernummer «30/123/45678»
Sendungsnummer «00340434161094042557», Summe «1.250.000» EUR
""",
    "FR": """
Facture n° «2027000123» du «10/03/2027», SIRET «732 829 320 00074», SIREN «732 829 320»
Tél. ‹01 42 68 53 00› - Portable ‹06.12.34.56.78› - depuis l'étranger ‹+33 6 12 34 56 78›
12 rue des Lilas «75011» Paris ‹0142685300›
Lanterne tempête «10 1 250,00 12 500,00»
Total TTC «1 250 000,00» € IBAN «FR76 3000 6000 0112 3456 7890 189»
Colis «6A12345678901», commande «0612345678»
""",
    "ES": """
Pedido «912345678», factura «F-2027/000345», CIF «B12345678»
Teléfono: ‹912 345 678›, móvil ‹612 34 56 78›, o llame al ‹612345678› o al ‹+34 93 123 45 67›
Farol «10 25,00 250,00»
Importe «612.345.678», total «912 345 678» €
IBAN «ES91 2100 0418 4502 0005 1332»
""",
    "IT": """
Fattura n. «0001234/2027», P.IVA «01234567890», ordine «3471234567»
Telefono ‹02 1234 5678›, cell. ‹347 123 4567›, oppure ‹+39 06 6988 3145›
Lanterna «10 25,00 250,00»
""",
    "BR": """
Pedido «4500012345», CNPJ «12.345.678/0001-95», CEP «01310-100»
Telefone ‹(11) 3456-7890›, celular ‹(11) 91234-5678›, WhatsApp ‹+55 11 91234-5678›
Lanterna «10 1.250,00 12.500,00»
""",
    "CN": """
订单号：«20270310001234» 发票号码：«04512345» 税号：«91310000MA1FL1234X»
联系电话：‹021-6234 5678›，手机‹13812345678›，传真：‹（010）６２３４５６７８›
请联系王经理‹139 1234 5678›，或拨打‹400-820-8820›，海外‹+86 138 1234 5678›。
防风灯 «10 25.00 250.00»
金额«1,250,000.00»元，数量«13000000»件，运单号«SF1234567890123»，货号«13812345678»
账号：«6222 0212 3456 7890 123»，日期«2027-03-10»
""",
}

# Each country's words for: order, invoice, tracking, item, quantity, price, total, phone, a call.
WORDS = {
    "US": "PO;Invoice #;Tracking number;Item;Qty;Price;Total;Phone;Please call",
    "GB": "Order no.;Invoice;Tracking;SKU;Quantity;Price;Total;Tel;Ring us on",
    "DE": "Bestellnummer;Rechnung;Sendung;Artikel;Menge;Preis;Summe;Telefon;Rufen Sie an unter",
    "FR": "Commande n°;Facture;Suivi;Référence;Qté;Prix;Total;Tél;Appelez le",
    "ES": "Pedido;Factura nº;Seguimiento;Artículo;Cantidad;Precio;Total;Teléfono;Llame al",
    "IT": "Ordine;Fattura;Tracking;Codice;Quantità;Prezzo;Importo;Telefono;Chiami il",
    "BR": "Pedido;Fatura;Código;Código;Qtd;Preço;Total;Telefone;Ligue para",
    "CN": "订单号;发票号码;运单号;货号;数量;单价;合计;电话;请致电",
}
FORMS = (
    # An order as a table, as a PDF's rows, and as a spreadsheet of contacts.
    "{order} {number}\n{tel}: {phone}\n#\t{item}\t{qty}\t{price}\t{total}\n"
    + "{place}\t{code}\t{count}\t{amount}\t{amount}\n" * 5
    + "{total} {amount}",
    "{invoice} {number}  {date}\n"
    + "{place}  {code}  Lantern  {count}  {amount}  {amount}\n" * 3
    + "Lantern {count} {amount} {amount}\n" * 3
    + "{place} {code} {count} {amount}\n{tel} {phone}  Fax {phone}",
    "Name;{tel};{order};{total}\n" + "Kim;{phone};{number};{amount}\n" * 3,
    "{order} {number} ({date}), {total} {amount}.\n{tracking} {parcel}\n{call} {phone}.\n"
    "Kim Osei | {phone} | {abroad}\n{tel}: {foreign}",
)


def _digits(rng, count):
    return "".join(rng.choices(string.digits, k=count))


def _phone(rng, country):
    """A valid number, made from the library's example by changing its last digits."""
    while True:
        kind = rng.choice(
            [phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE]
        )
        number = phonenumbers.example_number_for_type(country, kind)
        number.national_number = int(str(number.national_number)[:-5] + _digits(rng, 5))
        if phonenumbers.is_valid_number(number):
            return number


def _typed(rng, country, forms=("NATIONAL", "NATIONAL", "INTERNATIONAL", "E164")):
    form = getattr(phonenumbers.PhoneNumberFormat, rng.choice(forms))
    text = phonenumbers.format_number(_phone(rng, country), form)
    wide = text.translate({code: code + 0xFEE0 for code in range(0x30, 0x3A)})
    spaced = (text.replace(" ", mark) for mark in ("-", "\u00a0", "\u202f"))
    return rng.choice([text, text, text, re.sub(r"[^\d+]", "", text), wide, *spaced])


def _amount(rng, country):
    text = f"{rng.randrange(1, 10 ** rng.randint(3, 9)) / 100:,.2f}"
    marks = {"US": ",.", "GB": ",.", "CN": ",.", "FR": " ,"}.get(country, ".,")
    return text.translate({44: rng.choice([marks[0], ""]), 46: marks[1]})


def _filled(rng, country, form):
    names = ("order", "invoice", "tracking", "item", "qty", "price", "total", "tel", "call")
    words, other = dict(zip(names, WORDS[country].split(";"), strict=True)), rng.choice([*WORDS])
    shapes = ("####-####-###", "######", "########", "##########", "#############", "AB-#######")
    figures = {
        "number": lambda: _digits(rng, rng.randint(5, 12)),
        "place": lambda: rng.choice(["1", "12", "010", "020", "00030"]),
        "code": lambda: re.sub("#", lambda _: _digits(rng, 1), rng.choice(shapes)),
        "count": lambda: str(rng.randrange(1, 10 ** rng.randint(1, 4))),
        "amount": lambda: _amount(rng, country),
        "date": lambda: rng.choice(["2027-03-10", "01.02.2027", "03/04/2027", "04-11-27"]),
        "parcel": lambda: " ".join(_digits(rng, 4) for _ in range(rng.randint(3, 5))),
    }
    phones = {
        "phone": lambda: _typed(rng, country),
        "abroad": lambda: _typed(rng, other, ("INTERNATIONAL", "E164")),
        "foreign": lambda: _typed(rng, other, ("NATIONAL",)),
    }

    def fill(found):
        name = found[1]
        if name in phones:
            return f"‹{phones[name]()}›"
        return f"«{figures[name]()}»" if name in figures else words[name]

    return re.sub(r"\{(\w+)\}", fill, form)


def documents(seed=1, rounds=10):
    """Each as its company's country and its labelled text."""
    rng = random.Random(seed)
    generated = [(c, _filled(rng, c, form)) for c in WORDS for form in FORMS for _ in range(rounds)]
    return [*WRITTEN.items(), *generated]


def labelled(document):
    """The plain text, and each value in it as its kind and its place."""
    text, values = "", []
    for plain, phone, figure in re.findall("([^‹«]+)|‹(.*?)›|«(.*?)»", document):
        if not plain:
            kind = "phone" if phone else "figure"
            values.append((kind, len(text), len(text) + len(phone or figure)))
        text += plain or phone or figure
    return text, values
