"""The benchmark's results as tables."""

import statistics


def report(rows):
    lines = []
    judged = [row for row in rows if row["judged"]]
    for is_fault, title, verb in ((True, "Fault", "caught"), (False, "Harmless edit", "refused")):
        side = [row for row in judged if row["is_fault"] == is_fault]
        for key in ("kind", "project") if side else ():
            lines += [
                f"| {title} by {key} | Cases | IDPCS {verb} | Boot check {verb} | Median seconds |",
                "|---|---|---|---|---|",
            ]
            lines += [
                _line(name, [row for row in side if row[key] == name])
                for name in sorted({row[key] for row in side})
            ]
            lines += [_line("All", side), ""]
    for row in rows:
        if not row["judged"] or row["refused"] != row["is_fault"]:
            what = "Not verified" if not row["judged"] else "Missed" if row["is_fault"] else "Refused"
            case = f"{row['project']} {row['id']} {row['commit'] or row['files']}"
            lines.append(f"{what}: {case} {row['findings'] or ''}")
    return "\n".join(lines)


def _line(name, rows):
    ours = sum(row["refused"] for row in rows)
    theirs = "not run" if None in (boots := [row["boot_refused"] for row in rows]) else sum(boots)
    seconds = statistics.median(row["seconds"] for row in rows)
    return f"| {name} | {len(rows)} | {ours} | {theirs} | {seconds:.1f} |"
