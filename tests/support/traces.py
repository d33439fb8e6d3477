"""Temporal profiles with a known structure, and the page faults of an order, counted without profvet's help."""

import random


def scenario_traces(seed, traces, functions, features=40):
    """Runs of a program made of features. Each starts with the same one, then uses some of the others, in a loose
    order. A few functions of each are skipped."""
    chance = random.Random(seed)
    parts = [[] for _ in range(features)]
    for number in chance.sample(range(functions), functions):
        chance.choice(parts).append(f"f{number}")
    use = [1, *(chance.uniform(0.05, 0.9) for _ in parts[1:])]
    runs = []
    for _ in range(traces):
        used = [at for at in range(features) if chance.random() < use[at]]
        used.sort(key=lambda at: at and at + chance.uniform(0, features / 2))
        runs.append([name for at in used for name in parts[at] if chance.random() < 0.9])
    return runs


def temporal_text(traces, weights=None):
    lines = [":ir", ":temporal_prof_traces", len(traces), len(traces)]
    for trace, weight in zip(traces, weights or [1] * len(traces), strict=True):
        lines += [weight, ",".join(trace)]
    for name in first_seen(traces):
        lines += ["", name, 1, 1, 1]
    return "".join(f"{line}\n" for line in lines)


def first_seen(traces):
    return list(dict.fromkeys(name for trace in traces for name in trace))


def symbols_in(text):
    return [line for line in text.splitlines() if not line.startswith("#")]


def fault_area(order, traces, per_page=32):
    """The pages touched so far, summed over every step of every trace."""
    page_of = {name: at // per_page for at, name in enumerate(order)}
    area = 0
    for trace in traces:
        touched = set()
        for page in (page_of[name] for name in trace if name in page_of):
            touched.add(page)
            area += len(touched)
    return area
