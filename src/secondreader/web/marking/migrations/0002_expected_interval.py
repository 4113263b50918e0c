from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("marking", "0001_initial")]

    operations = [
        migrations.AddField("round", "fewest_expected", models.FloatField(null=True)),
        migrations.AddField("round", "most_expected", models.FloatField(null=True)),
    ]
