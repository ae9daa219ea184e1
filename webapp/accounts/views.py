"""Signing in, one-time links, and a person's own account."""

from axes.utils import reset as forget_failed_sign_ins
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotation.access import signed_in
from annotation.models import Role
from annotation.projects import join
from webapp.accounts import links
from webapp.accounts.forms import NewAccountForm, TokenForm, with_short_help
from webapp.accounts.models import Link, Token


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True


def client_address(request: HttpRequest) -> str:
    """Whose failed sign-ins to count. Only the last forwarded address is the proxy's own word."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_TLS_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def one_time_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST spends a link, because chat programs and browsers open links to preview them."""
    link = links.find(secret)
    posted = request.POST if request.method == "POST" else None
    user = link.user or (request.user if link.project and isinstance(request.user, User) else None)
    form: NewAccountForm | SetPasswordForm[User] | None = None
    if user is None:
        form = NewAccountForm(posted)
    elif link.purpose == Link.Purpose.RESET:
        form = SetPasswordForm(user, posted)
        with_short_help(form)
    if posted is None or (form and not form.is_valid()):
        return render(request, "accounts/link.html", {"link": link, "form": form, "account": user})
    with transaction.atomic():
        links.spend(link)
        user = form.save(commit=False) if form else user
        assert user is not None
        if link.purpose == Link.Purpose.SET_UP:
            user.is_superuser = user.is_staff = True
        user.save()
        if link.purpose == Link.Purpose.RESET:
            Token.objects.filter(user=user).delete()
            forget_failed_sign_ins(username=user.username)
        if link.project:
            join(link.project, user, Role(link.role))
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(link.project or "home")


@never_cache
@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    password_form = PasswordChangeForm(user, request.POST if "old_password" in request.POST else None)
    token_form = TokenForm(request.POST if "name" in request.POST else None, instance=Token(user=user))
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    secret = token_form.save(commit=False).issue() if token_form.is_valid() else None
    context = {
        "password_form": with_short_help(password_form),
        "token_form": TokenForm() if secret else token_form,
        "secret": secret,
        "tokens": Token.objects.filter(user=user),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    Token.objects.filter(user=signed_in(request), pk=pk).delete()
    return redirect("account")
