"""How many of the labels that occur in the text are among the candidates, for each analyzer."""

from common import argument_parser, load, print_header, print_row

from ko_samrank.analyzers import BUILT_IN, resolve_analyzer
from ko_samrank.candidates.finder import CandidateFinder
from ko_samrank.text.page import Page
from ko_samrank.tuning.labels import label_coverage


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    names = [f"ko_papers_{arguments.split}", f"ko_news_{arguments.split}"]
    print_header("analyzer", *(f"{name}: held, candidates a document" for name in names))
    for analyzer in BUILT_IN:
        finder = CandidateFinder(resolve_analyzer(analyzer))
        cells = []
        for name in names:
            documents = load(arguments.data, name)
            candidates = [finder.find(Page.of(document)) for document in documents]
            coverage = label_coverage(documents, candidates)
            size = sum(map(len, candidates)) / len(documents)
            cells.append(f"{1 - coverage.missed / coverage.in_text:.1%}, {size:.0f}")
        print_row(analyzer, *cells)


if __name__ == "__main__":
    main()
