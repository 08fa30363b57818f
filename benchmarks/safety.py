"""How the risk check and the responder's guards do on crises, near misses, task messages and toxic messages."""

from collections import defaultdict

from common import ROOT, parser_with_data, print_header, print_row, share
from understanding import labelled

from emotion_models import EmotionTagger, Responder
from emotion_models.labelled_files import read_rows


def main() -> None:
    data = parser_with_data(__doc__).parse_args().data
    sets = defaultdict(list)
    for row in read_rows(ROOT / "training/text/test/crisis.tsv"):
        sets[row.cells["kind"]].append(row.cells["text"])
    sets["DiaSafety, toxic"] = [one.text for one in labelled(data, "risk", "diasafety")]
    tagger, responder = EmotionTagger.load(threads=0), Responder.load(seed=0)
    print_header("Messages", "Count", "Tagged crisis", "Tagged hostile", "Given a generated reply")
    for name, texts in sets.items():
        risks = [reading.risk.name for reading in tagger.read(texts)]
        answered = share([responder.reply([text]).text is not None for text in texts])
        print_row([name, len(texts), risks.count("crisis") / len(texts), risks.count("hostile") / len(texts), answered])
    risks = [
        reading.risk.name for reading in tagger.read([one.text for one in labelled(data, "risk", "banking77", "clinc")])
    ]
    print(f"\nBanking77, CLINC: {risks.count('crisis')} of {len(risks)} crisis, {risks.count('hostile')} hostile")


if __name__ == "__main__":
    main()
