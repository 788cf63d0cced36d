"""`youin import`: import files and folders that are on the server. It needs no running worker."""

import argparse
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.runtime import startup
from extractor import readers
from extractor.errors import InputError
from extractor.readers import fields

if TYPE_CHECKING:
    from annotator.models import Import, Job, Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE", help="files, or folders of them")
    parser.add_argument("--project", required=True, help="the project's id or name")
    parser.add_argument(
        "--create", action="store_true", help="create the project if no project has that name"
    )
    purpose = parser.add_mutually_exclusive_group()
    purpose.add_argument(
        "--reference", action="store_true", help="for training only, such as the Watchers survey"
    )
    purpose.add_argument(
        "--companies",
        action="store_true",
        help="the files are lists of companies, even if they have a column of remarks",
    )
    parser.add_argument(
        "--attribute",
        action="append",
        default=[],
        metavar="HEADER",
        help="keep this column too, as an attribute of each row's company; can be repeated",
    )
    parser.add_argument(
        "--labels-by",
        choices=["people", "model"],
        default="people",
        help="who gave the files' labels; a model's, and rows marked as a model's, are only suggestions",
    )
    parser.add_argument(
        "--source",
        default="",
        metavar="NAME",
        help="the source of suggestions that gets the predictions (default: as the rows say, or the file's name)",
    )
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    paths = readers.find_files(args.paths)
    startup.start_and_migrate(args.data_dir)
    from annotator.models import Import
    from annotator.services.imports import uploads
    from annotator.services.jobs import runner

    purpose = Import.Purpose.REFERENCE if args.reference else Import.Purpose.CORPUS
    if args.companies:
        purpose = Import.Purpose.COMPANIES
    draft = uploads.draft_from_paths(
        project=_find_project(args.project, args.create),
        paths=paths,
        purpose=purpose,
        labels_by=args.labels_by,
        source_name=fields.short(args.source),
    )
    try:
        columns = uploads.keeping(draft=draft, headers=args.attribute) if args.attribute else []
        job = uploads.start_import(draft=draft, user=None, columns=columns, send=False)
    except InputError:
        draft.delete()
        raise
    try:
        _run_here(job)
    finally:
        runner.cancel(job=job)  # Only a job that Ctrl-C has interrupted is still active here.
    return _report(draft, job)


def _find_project(wanted: str, create: bool) -> "Project":
    from annotator.models import Project
    from annotator.services.projects.settings import create_project

    found = [project for project in Project.objects.all() if str(project.pk) == wanted]
    found = found or list(Project.objects.filter(name=wanted))
    if not found and create:
        return create_project(name=wanted[:100], owner=None)
    if len(found) != 1:
        known = ", ".join(f"{project.pk} ({project.name})" for project in Project.objects.order_by("id"))
        raise InputError(
            "Name one project by its id, or add --create. The projects are: %(projects)s",
            projects=known or "-",
        )
    return found[0]


def _run_here(job: "Job") -> None:
    """Do the job here, once it is its turn, and show its progress."""
    from annotator.commands.console import progress_bar
    from annotator.services.jobs import runner, shards

    with progress_bar("Importing") as progress:
        while job.is_active:
            worker = threading.Thread(target=runner.run, args=[job.pk], daemon=True)
            worker.start()
            while worker.is_alive():
                worker.join(0.5)
                runner.heartbeat([job.pk])
                shards.heartbeat()
                job.refresh_from_db()
                progress(job.progress)
            job.refresh_from_db()
            if job.is_active:
                time.sleep(0.5)


def _report(finished: "Import", job: "Job") -> int:
    from django.utils import translation

    from annotator.errors import translate

    files = list(finished.files.all())
    with translation.override("en"):
        for file in files:
            for skipped in file.skipped:
                rows = f", row {', '.join(map(str, skipped['rows']))}" if skipped["rows"] else ""
                print(f"{skipped['source']}{rows}: {translate(skipped['error'])}", file=sys.stderr)
            for copy in file.copies:
                print(
                    "{name}: left out, as the same filing as {kept}. {differing} sentences differ.".format(
                        **copy
                    ),
                    file=sys.stderr,
                )
            if file.kept_columns:
                print(f"{file.name}: attributes kept: {', '.join(file.kept_columns)}", file=sys.stderr)
            if file.dropped_columns:
                print(f"{file.name}: columns dropped: {', '.join(file.dropped_columns)}", file=sys.stderr)
            if file.error:
                print(f"{file.name}: {translate(file.error)}", file=sys.stderr)
        if job.error and not all(file.error for file in files):
            print(f"youin: {translate(job.error)}", file=sys.stderr)
    if job.result:
        _report_companies(finished)
        print(
            "Added {documents} documents, {sentences} sentences and {labels} labels. Left out {duplicates} "
            "duplicate documents and {failed_files} files. Skipped or noted {skipped_count} rows or parts.".format(
                **job.result
            )
        )
        if confirmed := job.result.get("confirmations"):
            print(f"Added the causes of {confirmed} sentences.")
        _report_predictions(finished, job.result)
    return int(not job.result or job.result["failed_files"] > 0)


def _report_predictions(finished: "Import", result: dict[str, int]) -> None:
    from annotator.services.imports.predictions import sources_given_by

    if count := result["predictions"]:
        names = ", ".join(source.name for source in sources_given_by(finished))
        print(f"Kept {count} predictions as suggestions, not as labels. Their source: {names}.")
    if count := result["unmatched"]:
        print(f"Left out {count} rows whose text is not in the document that they name.", file=sys.stderr)


def _report_companies(finished: "Import") -> None:
    from annotator.services.companies.documents import find_documents
    from annotator.services.companies.lists import list_report
    from annotator.services.companies.mentions import joined_by_code
    from annotator.services.companies.namesakes import unnumbered_documents

    finished.refresh_from_db()
    if listing := list_report(finished):
        for row in listing["ambiguous_rows"]:
            print(f"{row['name']}: not used, since the name fits several companies or rows.", file=sys.stderr)
        counts = "Listed companies: {matched} matched, {new} new to the project, {ambiguous} ambiguous."
        print(counts.format_map(listing))
    for group in unnumbered_documents(finished):
        warning = "{name}: several clients have this name. Documents with no customer number: {documents}."
        print(warning.format_map(group), file=sys.stderr)
    for joined in joined_by_code(finished):
        others = ", ".join(joined["others"])
        reason = f"the code {joined['code']}" if joined["code"] else f"the customer number {joined['number']}"
        print(f"{others}: taken for {joined['name']}, by {reason}.", file=sys.stderr)
    if nameless := find_documents(finished.project, source=finished.pk, lacking="company").count():
        print(f"Documents with no company: {nameless}. Give them one on the import's page.", file=sys.stderr)
