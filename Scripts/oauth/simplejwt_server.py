"""djangorestframework-simplejwt, with rotation and a blacklist.

Usage: simplejwt_server.py PORT [URL_FILE]
"""

import hosting

PASSWORD = "correct horse"
USERS = [
    ("demo@example.com", "demo@example.com", "Demo User"),
    ("demo", "named@example.com", "Named User"),
]

urlpatterns = []


def add_urls():
    from django.urls import path
    from rest_framework.decorators import api_view, permission_classes
    from rest_framework.permissions import IsAuthenticated
    from rest_framework.response import Response
    from rest_framework_simplejwt import views

    # simplejwt has no profile of its own.
    @api_view()
    @permission_classes([IsAuthenticated])
    def me(request):
        return Response({"name": request.user.first_name, "email": request.user.email})

    urlpatterns.extend(
        [
            path("api/token/", views.TokenObtainPairView.as_view()),
            path("api/token/refresh/", views.TokenRefreshView.as_view()),
            path("api/token/blacklist/", views.TokenBlacklistView.as_view()),
            path("api/me/", me),
        ]
    )


def serve(folder, *arguments):
    hosting.set_up(
        folder,
        ["rest_framework", "rest_framework_simplejwt.token_blacklist"],
        REST_FRAMEWORK={
            "DEFAULT_AUTHENTICATION_CLASSES": [
                "rest_framework_simplejwt.authentication.JWTAuthentication"
            ]
        },
        SIMPLE_JWT={"ROTATE_REFRESH_TOKENS": True, "BLACKLIST_AFTER_ROTATION": True},
    )
    from django.contrib.auth.models import User

    add_urls()
    for user_name, email, name in USERS:
        User.objects.create_user(user_name, email, PASSWORD, first_name=name)
    accounts = f"Sign in as demo@example.com, or with --user-names as demo. Password: {PASSWORD}"
    hosting.serve_api("simplejwt", accounts, *arguments)


if __name__ == "__main__":
    hosting.main(serve)
