"""Which company a filing belongs to."""

from core.projects.models import Project
from generation.documents.filing import Filing
from generation.documents.models import Company, CompanyKey
from generation.documents.names import name_key

NAME_PREFIX = "name:"


def identify(project: Project, filing: Filing, *, co_filer: Company | None = None) -> Company | None:
    """By code, else by name. `co_filer` has the same filing already, which makes the two one company."""
    if not filing.company or (co_filer and not filing.code):
        return co_filer
    company = _by_code(project, filing)
    if company and co_filer and company != co_filer:
        _merge(company, into=co_filer)
    company = co_filer or company or _by_name(project, filing) or Company(project=project)
    if not company.name or (not co_filer and (filing.fiscal_year or 0) > company.named_in):
        company.name, company.named_in = filing.company, filing.fiscal_year or 0
        company.english_name = filing.english_name or company.english_name
    company.english_name = company.english_name or filing.english_name
    company.country = company.country or filing.country
    company.names = sorted({*company.names, filing.company, filing.english_name, *filing.other_names} - {""})
    company.save()
    keys = [key for key in (filing.code, *_name_keys(filing)) if key]
    CompanyKey.objects.bulk_create(
        [CompanyKey(project=project, key=key, company=company) for key in keys], ignore_conflicts=True
    )
    return company


def _name_keys(filing: Filing) -> list[str]:
    return [NAME_PREFIX + name_key(name)[:200] for name in (filing.company, filing.english_name) if name]


def _by_code(project: Project, filing: Filing) -> Company | None:
    return Company.objects.filter(keys__project=project, keys__key=filing.code).first()


def _by_name(project: Project, filing: Filing) -> Company | None:
    for company in Company.objects.filter(keys__project=project, keys__key__in=_name_keys(filing)).order_by("pk"):
        has_another_code = filing.code and company.keys.exclude(key__startswith=NAME_PREFIX).exists()
        is_elsewhere = filing.country and company.country not in ("", filing.country)
        if not has_another_code and not is_elsewhere:
            return company
    return None


def _merge(company: Company, *, into: Company) -> None:
    into.names = sorted({*into.names, *company.names})
    company.documents.update(company=into)
    company.keys.update(company=into)
    company.delete()
