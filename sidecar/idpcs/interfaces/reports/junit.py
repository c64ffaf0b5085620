"""A test case for each level of the project, and for each check of each intent."""

from xml.etree import ElementTree

from idpcs.interfaces.client import View
from idpcs.interfaces.reports import writable
from idpcs.interfaces.terminal import placed

_TAGS = {"failed": "failure", "not_checked": "skipped"}


def junit_report(result: View) -> bytes:
    root = ElementTree.Element("testsuites", name="idpcs check", time=str(result["seconds"]))
    project = ElementTree.SubElement(root, "testsuite", name="project", timestamp=result["at"][:19])
    for level in result["levels"]:
        findings = [placed(each) for each in result["findings"] if each["level"] == level["level"]]
        _add_case(project, level["level"], level["status"], level["detail"], "\n".join(findings))
    for intent in result["intents"]:
        suite = ElementTree.SubElement(root, "testsuite", name=f"{intent['intent']}: {intent['statement']}")
        for check in intent["results"]:
            status = check["status"] if intent["is_binding"] or check["status"] == "passed" else "not_checked"
            _add_case(suite, check["name"], status, check["detail"], check["detail"])
        if not intent["results"]:
            _add_case(
                suite, intent["statement"], "not_checked", "It has no check that a machine can run.", ""
            )
    for group in (root, *root):
        for name, tag in {"tests": "testcase", "failures": "failure", "skipped": "skipped"}.items():
            group.set(name, str(len(group.findall(f".//{tag}"))))
        group.set("errors", "0")
    ElementTree.indent(root)
    return writable(ElementTree.tostring(root, "unicode", xml_declaration=True)).encode() + b"\n"


def _add_case(suite: ElementTree.Element, name: str, status: str, message: str, text: str) -> None:
    case = ElementTree.SubElement(suite, "testcase", name=name, classname=suite.attrib["name"])
    if status in _TAGS:
        ElementTree.SubElement(case, _TAGS[status], message=message).text = text
