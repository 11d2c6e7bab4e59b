terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "7.33.0"
    }
  }
}

provider "google" {
  project = "example-project"
}

resource "google_container_cluster" "main" {
  name                     = "prod"
  location                 = "us-central1"
  remove_default_node_pool = true
  initial_node_count       = 1
}
resource "google_container_node_pool" "pools" {
  for_each = { batch = 1, web = 2 }

  name               = each.key
  cluster            = google_container_cluster.main.id
  initial_node_count = each.value

  autoscaling {
    min_node_count = 1
    max_node_count = 20
  }

  node_config {
    machine_type    = "e2-standard-4"
    service_account = "gke-nodes@example-project.iam.gserviceaccount.com"
  }
}
