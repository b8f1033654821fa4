"""Django's own session login and logout, which are forms with a CSRF token.

Usage: django_server.py PORT [URL_FILE]
"""

import hosting

PASSWORD = "correct horse"
# Django has the views, but leaves their pages to the site.
PAGES = {
    "registration/login.html": '<form method="post">{% csrf_token %}{{ form }}</form>',
    "registration/logged_out.html": "Signed out",
}

urlpatterns = []


def add_urls():
    from django.contrib.auth.decorators import login_required
    from django.http import JsonResponse
    from django.urls import include, path

    @login_required
    def profile(request):
        return JsonResponse({"name": request.user.first_name, "email": request.user.email})

    urlpatterns.extend(
        [
            path("accounts/", include("django.contrib.auth.urls")),
            path("accounts/profile/", profile),
        ]
    )


def serve(folder, *arguments):
    hosting.set_up(
        folder,
        ["django.contrib.sessions"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "OPTIONS": {"loaders": [("django.template.loaders.locmem.Loader", PAGES)]},
            }
        ],
    )
    from django.contrib.auth.models import User

    add_urls()
    email = "demo@example.com"
    User.objects.create_user(email, email, PASSWORD, first_name="Demo User")
    hosting.serve_api("django", f"Sign in as {email}. Password: {PASSWORD}", *arguments)


if __name__ == "__main__":
    hosting.main(serve)
