"""The report on a queue for re-marking."""

from markupsafe import Markup

from secondreader.audit import Estimate, Moderation, yields
from secondreader.audit.doubts import DIRECTIONS
from secondreader.metrics import agreement
from secondreader.reports.audit import charts
from secondreader.reports.audit.charts import Line
from secondreader.reports.audit.layout import Report, Section, lead
from secondreader.reports.audit.raters import severity_sections
from secondreader.reports.audit.tables import Heading, Table, interval, shown
from secondreader.reports.pages import number, percent
from secondreader.translation import _, _n


def moderation_report(moderation: Moderation) -> Report:
    """The report on what `moderate` found, in the language being spoken."""
    sections = [_summary(moderation), _queue(moderation)]
    if moderation.level:
        sections.append(_by_budget(moderation))
    if any(doubt.blind for doubt in moderation.essays):
        sections.append(_check(moderation))
    if moderation.severity:
        sections += severity_sections(moderation.severity)
    essays = number(len(moderation.essays))
    subtitle = _("Essays: {essays}. Scale: {scale}.", essays=essays, scale=moderation.scale)
    return Report(_("Moderation"), subtitle, sections)


def meaning_of_deviant(moderation: Moderation) -> str:
    rule = moderation.rule
    if rule.boundary is not None:
        return _(
            "A grade is deviant if an independent marker would put the essay on the other side of "
            "the limit for {grade}.",
            grade=rule.scale.grades[rule.boundary],
        )
    return _n(
        "A grade is deviant if an independent marker would give any other grade.",
        "A grade is deviant if an independent marker would land {count} or more steps from it.",
        rule.steps,
    )


def key_figures(moderation: Moderation) -> list[tuple[str, Estimate]]:
    chosen = [doubt.selected for doubt in moderation.essays]
    outcomes = [doubt.deviant for doubt in moderation.essays if doubt.deviant is not None]
    figures = {
        _("To re-mark for their risk"): Estimate(chosen.count("risk") or None),
        _("To re-mark at random"): Estimate(chosen.count("random") or None),
        _("Deviant grades expected among them"): moderation.expected_found,
        _("Deviant grades expected in all"): moderation.expected_in_all,
        _("Essays re-marked"): Estimate(len(outcomes) or None),
        _("Deviant grades found"): Estimate(sum(outcomes) if outcomes else None),
    }
    return [(name, each) for name, each in figures.items() if each and each.value is not None]


def _summary(moderation: Moderation) -> Section:
    rows = key_figures(moderation)
    facts = [(name, shown(figure, "count"), interval(figure, "count")) for name, figure in rows]
    columns = [Heading("figure", ""), Heading("essays", "")]
    return Section(
        _("Summary"),
        meaning_of_deviant(moderation),
        [
            lead(facts=facts, notes=[*moderation.notes, moderation.scale.note]),
            Table("summary", "", columns, rows, shown=False),
        ],
    )


def _queue(moderation: Moderation) -> Section:
    make_up = [
        Heading("grade", _("Grade")),
        Heading("essays", _("Essays"), "count"),
        Heading("too_high", _("Queued as too high"), "count"),
        Heading("too_low", _("Queued as too low"), "count"),
    ]
    columns = [
        Heading("id", _("Essay")),
        Heading("grade", _("Grade")),
        Heading("risk", _("Risk") if moderation.level else "", "risk"),
        Heading("direction", _("Likelier to be")),
        Heading("reason", _("Reason")),
    ]
    queue = yields.queue(moderation)
    rows = [
        (d.id, d.grade, risk, _(DIRECTIONS.get(d.direction, "")), d.reason)
        for d in queue
        for risk in [Estimate(d.risk, d.risk_low, d.risk_high)]
    ]
    how = _("The most doubtful grades are no sample of the marking as a whole.")
    if moderation.rule.boundary is None:
        how += " " + _("They gather at the ends of the scale, where a grade has furthest to move.")
    return Section(
        _("The queue"),
        how,
        [
            Table("make-up", _("By grade and direction"), make_up, yields.make_up(moderation)),
            Table("most-doubtful", _("Most doubtful first"), columns, rows, most_shown=10),
        ],
    )


def _yield_columns() -> list[Heading]:
    return [
        Heading("essays", _("Essays"), "count"),
        Heading("expected", _("Deviant grades expected"), "tenths"),
        Heading("found", _("Deviant grades found"), "count"),
    ]


def _by_budget(moderation: Moderation) -> Section:
    curve = yields.by_budget(moderation)
    everything, title = curve[-1], _("Yield against budget")
    drawn = [Line(_("Expected, most doubtful first"), [(y.essays, y.expected) for y in curve])]
    if everything.found is not None:
        found = [(each.essays, each.found or 0) for each in curve]
        drawn.append(Line(_("Found by the blind markers"), found, "second"))
    likely = {each.essays: yields.expected_among(moderation, each.essays) for each in curve}
    lows = [(essays, count.low or 0) for essays, count in likely.items()]
    highs = [(essays, count.high or 0) for essays, count in likely.items()]
    drawn.insert(0, Line(_("95% interval"), lows + highs[::-1], "band"))
    at_random = [(0, 0.0), (everything.essays, everything.expected)]
    drawn.append(Line(_("Expected, at random"), at_random, "guide"))
    rows = [(each.essays, likely[each.essays], each.found) for each in curve[1:]]
    return Section(
        title,
        _("Where the curve flattens, more re-marking finds little."),
        [
            charts.lines(title, _("Essays re-marked"), _("Deviant grades"), drawn),
            Table("yield", title, _yield_columns(), rows, shown=False),
        ],
    )


def _check(moderation: Moderation) -> Section:
    essays = moderation.essays
    pairs = agreement([d.grade for d in essays], [d.blind for d in essays], moderation.scale)
    blocks: list[Markup | Table] = []
    if counted := yields.counted_in_all(moderation):
        name = _("Deviant grades in all, estimated from the blind grades alone")
        blocks.append(lead(facts=[(name, shown(counted, "count"), interval(counted, "count"))]))
    rows = [
        (_("{low} to {high}", low=percent(low), high=percent(high)), y.essays, y.expected, y.found)
        for (low, high), y in yields.by_risk(moderation).items()
    ]
    if moderation.level:
        columns = [Heading("risk", _("Risk")), *_yield_columns()]
        blocks.append(Table("calibration", _("Re-marked essays by risk"), columns, rows))
    blocks += charts.confusion(
        "blind", _("First marker"), _("Blind marker"), moderation.scale.grades, pairs.confusion
    )
    how = _(
        "Each risk was worked out with the essay's own blind grade hidden, so this is a fair test."
    )
    return Section(_("What the blind grades show"), how, blocks)
