"""Time and peak memory on long documents and large searches. Run one check in each process."""

import itertools
import resource
import tempfile
import time
from dataclasses import replace

from common import XLMR, argument_parser, hardware, load, save_narrow_model, seconds_for
from plain_recipe import PlainRecipe

from ko_samrank import Document, Extractor, search_heads


def peak_gigabytes():
    return f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB"


def long_document(arguments, model):
    text = "\n".join(document.text for document in load(arguments.data, "ko_press"))
    extractor = Extractor(model=model)
    extractor.extract(text[:2000])
    short, long = (seconds_for(extractor, [text[:size]]) for size in (100_000, 1_000_000))
    print(f"100,000 characters {short:.1f} s; 1,000,000 {long:.1f} s; ratio {long / short:.1f}; {peak_gigabytes()}")


def search_time(arguments, model):
    documents = load(arguments.data, "ko_news_dev")
    plain = PlainRecipe()
    seconds_for(plain, documents[:2])
    baseline = seconds_for(plain, documents)
    del plain
    seconds = timed_search(documents, model)
    print(f"plain recipe {baseline:.0f} s; ratio {seconds / baseline:.2f}")


def search_many(arguments, model):
    """2,000 different articles. Only size matters here, so their labels are made up."""
    articles = load(arguments.data, "ko_wikinews") + load(arguments.data, "ko_press")
    different = {document.text: document for document in articles}.values()
    timed_search([with_made_up_labels(document) for document in itertools.islice(different, 2000)], model)


def search_long(arguments, model):
    text = "\n".join(document.text for document in load(arguments.data, "ko_press"))
    reports = [Document(text[index * 30_000 :][:30_000]) for index in range(80)]
    timed_search(list(map(with_made_up_labels, reports)), model)


def with_made_up_labels(document):
    return replace(document, keyphrases=(document.title.split() + document.text.split())[:12])


def timed_search(documents, model):
    start = time.perf_counter()
    result = search_heads(documents, model=model)
    seconds = time.perf_counter() - start
    characters = sum(len(document.text) for document in documents)
    print(f"search on {result.documents} documents, {characters:,} characters: {seconds:.0f} s; {peak_gigabytes()}")
    return seconds


def main():
    checks = {check.__name__: check for check in (long_document, search_time, search_many, search_long)}
    parser = argument_parser(__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--narrow", action="store_true", help="use a quick, random model with XLM-R's 144 heads")
    arguments = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        checks[arguments.check](arguments, save_narrow_model(folder) if arguments.narrow else XLMR)


if __name__ == "__main__":
    main()
