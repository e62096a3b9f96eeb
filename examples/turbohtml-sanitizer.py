"""Puts turbohtml under test, as an example of a sanitizer in another language.

    pip install turbohtml
    css-fuzzer fuzz-sanitizer --adapter "turbohtml=cmd:python3 turbohtml-sanitizer.py"

Each line of standard input is a request, and gets one line in reply.
"""

import json
import sys
from importlib.metadata import version

from turbohtml.clean import OnDisallowed, Policy, sanitize

VERSION = version("turbohtml")
DISPOSALS = {
    "escape": OnDisallowed.ESCAPE,
    "unwrap": OnDisallowed.STRIP,
    "remove": OnDisallowed.REMOVE,
}


def translate(policy):
    return Policy(
        tags=frozenset(policy["tags"]),
        attributes={tag: frozenset(names) for tag, names in policy["attributes"].items()},
        attribute_prefixes=frozenset(policy["attributePrefixes"]),
        url_schemes=frozenset(policy["schemes"]),
        remove_with_content=frozenset(policy["removeWithContent"]),
        on_disallowed_tag=DISPOSALS[policy["disallowed"]],
        allow_relative_urls=policy["relativeUrls"],
        strip_comments=not policy["comments"],
        allow_svg=policy["svg"],
        allow_mathml=policy["mathml"],
    )


def answer(request):
    if request["operation"] != "sanitize":
        return {"status": "unsupported"}
    try:
        sanitized = sanitize(request["source"], translate(request["policy"]))
    except Exception as error:
        return {"status": "crashed", "message": f"{type(error).__name__}: {error}"}
    return {"status": "accepted", "sanitized": sanitized}


for line in sys.stdin.buffer:
    print(json.dumps({**answer(json.loads(line)), "version": VERSION}), flush=True)
