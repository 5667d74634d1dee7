"""Train the tagger. With --hold-out, some writers' sentences are kept back and scored instead."""

import argparse
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer

from speech.taggers.learned import MODEL_FILE, LearnedTagger
from speech.taggers.pieces import Pieces
from speech.training.corpus import read_labelled_examples, read_sentences
from speech.training.export import export
from speech.training.filling import filled_frames
from speech.training.fitting import fit
from speech.training.network import Network
from speech.training.pretrained import load_pretrained
from speech.training.scoring import score
from speech.training.vocabulary import cut_vocabulary

SEED = 1
EPOCHS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=MODEL_FILE)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument(
        "--hold-out", nargs="+", default=[], metavar="WRITER", help="files' names, without .txt"
    )
    options = parser.parse_args()

    torch.manual_seed(SEED)
    everything = [*read_sentences(), *read_labelled_examples()]
    sentences = [each for each in everything if each.writer not in options.hold_out]
    pretrained = load_pretrained()
    network = Network(pretrained.weights)
    print(f"{len(sentences)} sentences, {len(network.pieces)} pieces", flush=True)
    fit(network, Pieces(Tokenizer.from_str(pretrained.tokenizer)), sentences, options.epochs, Random(SEED))
    tokenizer, rows = cut_vocabulary(pretrained.tokenizer, [*sentences, *filled_frames(Random(SEED))])
    network.keep_pieces(rows)
    export(network, tokenizer, options.out)
    held_out = [each for each in everything if each.writer in options.hold_out]
    for asked, results in score(LearnedTagger(options.out), held_out).items():
        print(f"{asked:10} {sum(results):5} of {len(results)} right")


main()
