"""Encoding each text once, however many trials it is in."""

from samesay.prepared import Prepared


def remembering(model):
    prepare, known = model._prepare, {}

    def prepare_once(texts, progress):
        if new := [text for text in texts if text not in known]:
            prepared = prepare(new, progress)
            known.update((text, prepared.take([position])) for position, text in enumerate(new))
        return Prepared.concatenate([known[text] for text in texts]) if texts else prepare(texts, progress)

    model._prepare = prepare_once
    return model
