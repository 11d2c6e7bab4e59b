variable "pools" {
  type = map(number)
}

resource "google_container_cluster" "primary" {
  name                     = "prod"
  location                 = "us-central1"
  remove_default_node_pool = true
  initial_node_count       = 1
  deletion_protection      = false
}

resource "google_container_node_pool" "pools" {
  for_each = var.pools

  name       = each.key
  cluster    = google_container_cluster.primary.id
  node_count = each.value

  node_config {
    machine_type = "e2-standard-4"
  }
}
