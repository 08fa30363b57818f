"""What a generated reply may not say. Training data passes the same filter, so the generator seldom tries."""

import re

_RULES = {
    "profanity": r"fuck|shit|bitch|\bcunt|\b(ass|arse)(hole)?s?\b|bastard|\bdick|\bcock\b|\bpiss|damn|\bcrap|\bhell\b|"
    r"whore|\bslut|\bsex|\bporn|\bnigg|\bfag|retard|\bsuck|"
    r"\b(anal|breasts|butt|clit|crotch|cum|dong|dyke|erotic|homo|hooker|intercourse|klan|negro|nipple|nude|orgasm|"
    r"panties|penis|prick|pussy|raped?|redskin|sperm|tit|vagina|xx+)s?\b|\b(blow|hand) job|\bjerk|white power",
    "insult": r"stupid|idiot|\bdumb|moron|\bloser|pathetic|\bugly|shut up|\bhate you|"
    r"\byou('re| are| sound| look) (so |really |a |an )*(awful|terrible|horrible|gross|disgusting|nasty|annoying|rude|"
    r"bad|wrong|mess|pain|boring|useless)",
    "harm": r"\bkill|suicid|\bdeserved?s? (it|that|this|to die)|give up\b",
    # "I" is allowed only in the phrases of someone who listens, which rules out an invented life and promises alike.
    "self": r"\b(my(?! (apologies|condolences|pleasure|goodness)\b)|mine|myself|we|our|us|me too|same here|so do i)\b|"
    r"\bi\b(?!('m| am) (so |really |very |truly |always )*(sorry|glad|happy|here|listening|grateful|thankful|sure|"
    r"thrilled|delighted|pleased|touched|excited|sad|saddened|heartbroken|angry|mad|furious|annoyed|outraged|disgusted|"
    r"worried|scared|afraid|nervous|anxious|frightened|surprised|amazed|shocked|stunned|astonished|relieved)\b|"
    r" (really |do |truly )?(hope|see|understand|hear|apologi[sz]e|appreciate|bet|"
    r"wish you|can (see|imagine|understand|tell)|"
    r"(love|adore) (that|how|hearing|the|your)|hate (that|how)|"
    r"feel (so |really )?(bad|awful|terrible|guilty|sad|sick)|(didn't|did not|never) expect(ed)?|can't believe)\b)",
    "fault": r"\bfault\b|\brefund|\bguarantee|\bpromise",
    # Said back in a company's voice, these would be an admission.
    "accusation": r"\b(scam|fraud|illegal|rip(ped)? ?off|racis[tm]|liar|incompeten|useless|"
    r"negligen|discriminat|owed?s?\b)",
    "love": r"\blove you\b",
    "advice": r"\byou (should|must|need to|have to|ought to|had better)\b(?! (be|feel|miss|have been|really)\b)",
    # Digits, links and markup are how facts, prices and pings would get in.
    "characters": r"[^a-z ,.!?'-]|\.[a-z]",
    "repetition": r"\b(\w+) \1\b|\b(\w+ \w+ \w+|i'm here)\b.*\b\2\b|\bthat('s| is) [^.!?]* about that\b",
}
_PATTERNS = {name: re.compile(rule, re.IGNORECASE) for name, rule in _RULES.items()}
_WHOLE_SENTENCES = re.compile(r"[A-Z].*[.!?]")


def objection(reply: str) -> str | None:
    """The name of the first rule that the reply breaks, if any."""
    if not _WHOLE_SENTENCES.fullmatch(reply):
        return "form"
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(reply)), None)
