"""Training the built-in reader: `python -m training DATA`.

mailboxes   labelled mail as the reader sees it
stories     the conversations in `data/`, written out as labelled mailboxes
examples    the sentences that the encoder learns from
encoder     fine-tuning it, and exporting it to ONNX
decisions   fitting the weights that turn its output and the context into decisions
"""
